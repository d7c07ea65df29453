// A private copy is indexed by an int, which this loop's variable does not fit.
// expect: lacks (int)k
__kernel void k(__global const uchar *in, __global uint *out)
{
    __global const uchar *row = in + get_global_id(0) * 16;
    uint hash = 0;
    for (long k = 0x100000000; k < 0x100000010; k++)
        hash = hash * 31 + row[k - 0x100000000];
    out[get_global_id(0)] = hash;
}
