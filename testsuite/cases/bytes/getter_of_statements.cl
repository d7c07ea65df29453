// Reads in helpers of several statements join the caller's streams.
// expect: loads <= 0.15
enum { SHIFT = 8 };

uint load32(__global const uchar *p)
{
    const uint low = p[0] | p[1] << SHIFT, high = p[2] | p[3] << SHIFT;
    return low | high << 16;
}

ushort swapped(__global const uchar *p, int at)
{
    p += at;
    uchar first = p[0] + 200;
    ushort word = first;
    word <<= 9;
    word += p[1] * first;
    return word;
}

__kernel void k(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *mine = in + get_global_id(0) * n * 4;
    uint h = 0;
    for (int i = 0; i < n; i++) // expect: here widened
        h = h * 31 + load32(mine + 4 * i);
    for (int i = 0; i < 2 * n; i++) // expect: here widened
        h = h * 33 + swapped(mine, 2 * i);
    out[get_global_id(0)] = h;
}

__kernel void hides_a_name(__global const uchar *in, int n, __global uint *out)
{
    enum { SHIFT = 3 };
    uint h = 0;
    for (int i = 0; i < n; i++)
        h = (h << SHIFT) + load32(in + 4 * i);
    out[get_global_id(0)] = h;
}
