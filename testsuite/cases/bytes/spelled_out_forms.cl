// Loops and declarations that have to be spelled from the tree.
// expect: occurs 1 int clrw_count
#define SUM_ALL(h, p, n) for (uint i = 0, end = n; i < end; i++) h = h * 31 + p[i]
#define SUM_EIGHT(h, p) for (uint j = 0, k = 1; j < 8; j++, k *= 3) h += k * (p)[j]
#define ALIGNED_SUM(h, p, i) \
    { uchar pair[2] __attribute__((aligned(64))) = {p[i], 1}; h += pair[0] + (size_t)pair % 64; }

__kernel void two_variables(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    SUM_ALL(h, in, n);
    SUM_EIGHT(h, in + get_global_id(0) * n);
    out[get_global_id(0)] = h;
}

__kernel void attribute(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    for (uint i = 0; i < n; i++) // expect: here cannot be spelled out
        ALIGNED_SUM(h, in, i)
    out[get_global_id(0)] = h;
}

// The getter names a constant that its caller cannot see yet.
uint shifted(__global const uchar *p);
__kernel void early_caller(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    for (uint i = 0; i < n; i++)
        h = h * 31 + shifted(in + i);
    out[get_global_id(0)] = h;
}
enum { SHIFT = 3 };
uint shifted(__global const uchar *p) { return p[0] << SHIFT; }

// The first variable that the test names stands still.
__kernel void still_variable(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    in += get_global_id(0) * n;
    for (int last = 8, i = 0; i < last; last += 0, i++)
        h = h * 31 + in[i];
    out[get_global_id(0)] = h;
}
