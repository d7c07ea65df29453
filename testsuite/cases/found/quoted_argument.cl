// The macro quotes its argument, so the argument's text must stay.
#define TAKE(x) h = h * 11 + (x) + sizeof(#x)

__kernel void k(__global const uchar *in, __global uint *out, int n)
{
    uint h = 0;
    for (int i = 0; i < n; i++)
        TAKE(in[get_global_id(0) * n + i]);
    out[get_global_id(0)] = h;
}
