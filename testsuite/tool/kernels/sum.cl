#ifndef FACTOR
#define FACTOR 31
#endif

// A loop to widen.
__kernel void sum(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    uint total = 0;
    for (uint i = 0; i < n; i++)
        total = total * FACTOR + in[id * n + i];
    out[id] = total;
}
