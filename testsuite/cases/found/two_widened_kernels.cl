// The second kernel's generated names are numbered, and a second rewrite must still know them.
// expect: changed
__kernel void first(__global const uchar *in, __global uint *out, int n)
{
    for (int i = 0; i < n; i++)
        out[0] += in[i];
}

__kernel void second(__global const uchar *in, __global uint *out, int n)
{
    uint h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + in[i];
    out[0] = h;
}
