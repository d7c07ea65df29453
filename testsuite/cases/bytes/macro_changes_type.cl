// Other macros give other numbers and types, though none of them is a type's name.
// flags: -DGAIN=1.5f -DBITS=8 -DSIGN=
// expect: occurs 2 int clrw_count
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
typedef uchar bits8;
typedef ushort bits16;

__kernel void gain(__global const uchar *in, uint n, __global uint *out)
{
    float sum = 0;
    for (uint i = 0; i < n; i++)
        sum += in[i] * GAIN;
    out[get_global_id(0)] = sum;
}

#define WEIGH(sum, p, i, w) sum += p[i] * w
__kernel void gain_in_macro(__global const uchar *in, uint n, __global uint *out)
{
    float sum = 0;
    for (uint i = 0; i < n; i++)
        WEIGH(sum, in, i, GAIN);
    out[get_global_id(0)] = sum;
}

__kernel void pasted(__global const uchar *in, uint n, __global uint *out)
{
    __global const JOIN(bits, BITS) *p = (__global const void *)(in + get_global_id(0) * 32);
    uint low = p[0] + p[1] + p[2] + p[3], high = p[4] + p[5] + p[6] + p[7];
    out[get_global_id(0)] = low * high;
}

__kernel void sign_from_macro(__global const uchar *in, uint n, __global uint *out)
{
    SIGN char __global const *p = (__global const void *)(in + get_global_id(0) * 32);
    int low = p[0] + p[1] + p[2] + p[3], high = p[4] + p[5] + p[6] + p[7];
    out[get_global_id(0)] = low * high;
}
