// An expression that starts and ends with a macro's argument is more than that argument.
// expect: occurs 3 int clrw_count
#define TIMES33(h, p, i) h = h * 32 + h + p[i]
#define SQUARE(x) (x * x)
#define MIX(h, x, p, i) h += (x * x) ^ p[i]

__kernel void sum(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 7;
    for (uint i = 0; i < n; i++)
        TIMES33(h, in, i);
    out[get_global_id(0)] = h;
}

__kernel void address(__global const uchar *in, uint n, __global uint *out)
{
    uint id = get_global_id(0) + 2, h = 0;
    for (uint i = 0; i < n; i++)
        h = h * 31 + in[SQUARE(id) + i];
    out[get_global_id(0)] = h;
}

__kernel void unbracketed(__global const uchar *in, uint n, __global uint *out)
{
    uint id = get_global_id(0), h = 0;
    for (uint i = 0; i < n; i++)
        MIX(h, id + n, in, i);
    out[id] = h;
}
