// No value of `a + i` keeps both indices from wrapping, so only one stream can be widened.
__kernel void k(__global const uchar *in, __global const uchar *more, __global uint *out, int a, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here 1 stream read
        sum += in[(uchar)(a + i)] * more[(uchar)(a + i + 1000)];
    *out = sum;
}
