// No blank parts a keyword from the access after it.
// expect: stores <= 0.15
__kernel void k(__global const uchar *in, uint n, __global uchar *out)
{
    __global const uchar *p = in + get_global_id(0) * n;
    __global uchar *q = out + get_global_id(0) * n;
    for (uint i = 0; i < n; i++, p++, q++)
        if (i & 4)*q = *p;
        else*q = ~*p;
}
