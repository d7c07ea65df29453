// The loop moves a pointer by name, and reads through its address.
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    __global const uchar *p = in + id * n * 2;
    __global const uchar **cursor = &p;
    uint h = 0;
    for (uint i = 0; i < n; i++) {
        h = h * 31 + (*cursor)[i];
        p++;
    }
    out[id] = h;
}
