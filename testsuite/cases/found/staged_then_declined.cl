// A loop that cannot be spelled after all must not leave local memory behind.
// flags: --enable stage-local
// expect: unchanged
#define TAKE(x) hash = hash * 11 + (x) + sizeof(#x)

__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    uint hash = 0;
    for (uint i = 0; i < n; i++)
        TAKE(in[get_global_id(0) * n + i]);
    out[get_global_id(0)] = hash;
}
