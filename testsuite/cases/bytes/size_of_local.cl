// The stride is the size of a variable of the body, which hides another of that name.
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    __global const uchar *p = in + id * n * 4;
    uint h = 0;
    ulong w = 0;
    for (uint i = 0; i < n; i++) {
        uchar w = 1;
        h = h * 31 + p[i + sizeof w] + w;
    }
    for (uint i = 0; i < n; i++) {
        ushort pair = p[i * sizeof pair] << 8 | p[i * sizeof pair + 1];
        h = h * 31 + pair;
    }
    out[id] = h + w;
}
