// Rewrites that would be right, and no faster.
// expect: unchanged

__kernel void short_and_odd(__global uint *in, __global uint *out, int n)
{
    __global uchar *bytes = (__global uchar *)in + get_global_id(0) * 9;
    uint sum = 0;
    for (int i = 0; i < 9; i++) // expect: here it is short and not aligned
        sum += bytes[i];
    out[get_global_id(0)] = sum;
}

__kernel void off_boundary(__global uint *in, __global uint *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < 9; i++) // expect: here does not start on a 16-byte boundary
        sum += in[get_global_id(0) * 9 + i];
    out[get_global_id(0)] = sum;
}

__kernel void shared_run(__global uint *in, __global uint *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < 16; i++) // expect: here access the same elements
        sum += in[i];
    out[get_global_id(0)] = sum;
}

__kernel void sliding(__global uint *in, __global uint *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here access neighbouring bytes
        sum += in[get_global_id(0) + i];
    out[get_global_id(0)] = sum;
}

__kernel void scrambled(__global uint *in, __global uint *out, int n)
{
    uint sum = 0, start = popcount((uint)get_global_id(0));
    for (int i = 0; i < n; i++) // expect: here it is not known how far apart
        sum += in[start + i];
    out[get_global_id(0)] = sum;
}

__kernel void ragged(__global uint *in, __global uint *out, int n)
{
    uint sum = 0, start = in[get_global_id(0)];
    for (int i = 0; i < n; i++) // expect: here its start comes from memory
        sum += in[start + i];
    out[get_global_id(0)] = sum;
}

__kernel void shared_loop(__global uint *in, __global uint *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here already as fast as they can be made
        sum += in[i];
    out[get_global_id(0)] = sum;
}

__kernel void band(__global uint *in, __global uint *out, int n, int rows, int each)
{
    int x = get_global_id(0), top = get_global_id(1) * each;
    for (int y = top; y < min(rows, top + each); y++) // expect: here share out its rows
        out[y * n + x] = in[y * n + x] + 1;
    for (int y = 0; y < each; y++) // expect: here share out its rows
        in[(top + y) * n + x] *= 3;
}

__kernel void odd_records(__global uint *in, __global uint *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here its rows are short
        sum += in[get_global_id(0) * 65 + i];
    out[get_global_id(0)] = sum;
}
