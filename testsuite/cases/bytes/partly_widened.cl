// Each site is widened in part.
#ifndef PAIR
#define PAIR(p, i) (p[i] + p[i + 1])
#endif

__kernel void many_streams(__global const uchar *in, __global uchar *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here 6 streams read
        sum += in[i] + in[n + i] + in[2 * n + i] + in[3 * n + i] + in[4 * n + i] + in[5 * n + i] +
               in[6 * n + i];
}

__kernel void declarations_among_stores(__global const uchar *in, __global uchar *out, int n)
{
    uint sum = 0;
    out[0] = in[0], out[1] = in[1], out[2] = in[2], out[3] = in[3]; // expect: here 1 stream read, 0 written
    uint kept = n;
    out[4] = in[4], out[5] = in[5], out[6] = in[6], out[7] = in[7];
    out[n] = kept;
}

__kernel void macro_among_declarations(__global const uchar *in, __global uchar *out, int n)
{
    uint sum = 0;
    uint low = PAIR(in, 0) + PAIR(in, 2); // expect: here among declarations that later code uses
    uint high = PAIR(in, 4) + PAIR(in, 6);
    out[n] = low * high;
}

__kernel void longer_than_a_run(__global const uchar *in, __global uchar *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < 200; i++) // expect: here loop widened
        sum += in[2 * i] * in[2 * i + 1];
}
