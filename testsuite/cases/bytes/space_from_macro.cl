// The address space comes from the command line, so the fast path must compile in another.
// flags: -DSPACE=__global
// expect: loads <= 0.15
__kernel void k(SPACE const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    uint h = 0;
    for (uint i = 0; i < n; i++)
        h = h * 31 + in[id * n + i];
    out[id] = h;
}
