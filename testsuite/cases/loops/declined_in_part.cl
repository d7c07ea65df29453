// Streams that are given up for want of registers, or of a place for their test.

__kernel void streams(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * 64 * n, out += get_global_id(0) * 8;
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: remark other accesses stay as they are: there are too many streams
        sum += in[i] + in[n + i] + in[2 * n + i] + in[3 * n + i] + in[4 * n + i] +
               in[5 * n + i] + in[6 * n + i];
    out[0] = sum;
}

__kernel void declarations(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * 64 * n, out += get_global_id(0) * 8;
    out[0] = 0, out[1] = 1, out[2] = 2, out[3] = 3; // expect: here its stores need a test
    uint b = in[n];
    out[4] = b, out[5] = b, out[6] = b, out[7] = b;
    while (b > 9)
        b /= 3;
    in[0] = b;
}
