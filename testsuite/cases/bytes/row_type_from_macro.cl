// A number from the command line is the size of a row, in a cast.
// flags: -DWIDTH=64
// expect: changed
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    uint h = 0;
    for (uint i = 0; i < n; i++)
        h = h * 31 + ((__global const uchar(*)[WIDTH])in)[id][i];
    out[id] = h;
}
