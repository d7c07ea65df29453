// Only a number that is itself pasted is tested by #if, which cannot take every number.
// flags: -DWIDTH=4 -DGAIN=2
// expect: has WIDTH + 0 == 4
// expect: lacks GAIN + 0
#ifndef UNROLL
#define UNROLL _Pragma("unroll 2")
#endif
#define JOIN_NOW(a, b) a##b
#define VECTOR(type, lanes) JOIN_NOW(type, lanes)
#define SCALED(type, x, by) JOIN_NOW(convert_, type)((x) * by)

__kernel void k(__global const uchar *in, int n, __global float *out)
{
    VECTOR(float, WIDTH) sum = 0;
    UNROLL
    for (int i = 0; i < 4; i++)
        sum += i * n;
    for (int i = 0; i < n; i++) // expect: here widened
        sum += SCALED(float, in[i], GAIN);
    out[0] = sum.x;
}
