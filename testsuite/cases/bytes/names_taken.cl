// The user's names hide built-in functions, or are macros that name themselves.
// flags: --assume-padded
// expect: occurs 3 int clrw_count
uint twice(uint x) { return 2 * x; }

__kernel void two_limits(__global const uchar *in, uint n, __global uint *out)
{
    uint min = 255, most = 70;
    for (uint i = 0; i < n && i < most; i++)
        min = in[i] < min ? in[i] : min;
    out[get_global_id(0)] = min;
}

__kernel void search(__global const uchar *in, uint n, __global uint *out)
{
    uint min = get_global_id(0), i = 0;
    while (i < n && in[i] > min)
        i++;
    out[get_global_id(0)] = i;
}

__kernel void product(__global const uchar *in, uint n, __global uint *out)
{
    int mul24 = 0, id = get_global_id(0);
    for (int i = 0; i < (int)n; i++)
        mul24 += in[mad24(id, (int)n, i)];
    out[id] = mul24;
}

__kernel void variable(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0, start = get_global_id(0) * n;
#define start (start + 1)
    for (uint i = 0; i < n; i++) // expect: here is both a variable and a macro
        h += in[start + i];
    out[get_global_id(0)] = h;
}

#define twice(x) twice(x + 1)
#define ADD(h, p, i) h += twice(p[i])
__kernel void function(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    for (uint i = 0; i < n; i++) // expect: here cannot be spelled out
        ADD(h, in, i);
    out[get_global_id(0)] = h;
}
