// Lowered reads keep the meaning of the macros and statements around them.
// flags: --widen=all --assume-padded -DGAIN=1.5f -DBITS=8 -DSIGN= -DLAST=2
// expect: has clrw_byte
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define TIMES33(h, p) h = h * 32 + h + p[0]
#define WEIGH(p, w) (p[1] * w)
#define CASES(h, p) case 75: h += p[0]; case 76: h += p[LAST]
typedef uchar bits8;
typedef ushort bits16;

uchar bump(__global uchar *p)
{
    *p = 9;
    return 1;
}

__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
#pragma OPENCL FP_CONTRACT OFF
    __global uint *mine = out + get_global_id(0) * 16;
    __global const JOIN(bits, BITS) *pasted = (__global const void *)in;
    SIGN char __global const *sign = (__global const void *)in;
    __global uchar *own = (__global uchar *)(mine + 8);
    uint h = 7;
    TIMES33(h, in);
    switch (n) {
        CASES(h, in);
    }
    mine[0] = h;
    mine[1] = WEIGH(in, GAIN);
    mine[2] = pasted[3];
    mine[3] = (sign[0] < 0) + (sign[1] < 0) + (sign[2] < 0) + (sign[3] < 0) + sign[4];
    own[0] += bump(own); // expect: here its operand stores to memory
    *own++ += 1;
}
