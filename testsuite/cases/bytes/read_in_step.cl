// The bytes are read in the loop's third clause.
// expect: remark in the loop's header
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    __global const uchar *p = in + id * n;
    uint h = 0;
    for (uint i = 0; i < n; h = h * 31 + p[i++])
        ;
    out[id] = h;
}
