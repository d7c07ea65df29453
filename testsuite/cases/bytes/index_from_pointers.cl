// The index is the distance between two private pointers.
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    uchar text[64], *first = text, *t = text;
    __global const uchar *p = in + id * n;
    for (uint i = 0; i < n; i++, t++)
        *t = *(t - first + p);
    out[id] = text[n / 2] * 256 + text[n - 1];
}
