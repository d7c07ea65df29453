// A short loop reads in its third clause, when its index has moved already.
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    __global const uchar *p = in + id * 17;
    uint h = n;
    for (int j = 0; j < 16; j++, h += p[j])
        h *= 31;
    out[id] = h;
}
