// Loops past what a plan holds.
// cannot run: only the reasons are of interest
__kernel void many_cells(__global int *out, int n)
{
    out += 64 * get_global_id(0);
    for (int i = 0; i < n; i++) { // expect: remark too many streams to hold
        out[0] += i; out[3] += i; out[6] += i; out[9] += i; out[12] += i; out[15] += i;
        out[18] += i; out[21] += i; out[24] += i; out[27] += i; out[30] += i; out[33] += i;
        out[36] += i;
    }
}

__kernel void halves_backwards(__global const uchar *in, __global uint *out, int n)
{
    in += get_global_id(0) * n;
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here loop left alone
        sum += in[n - i / 2];
    out[get_global_id(0)] = sum;
}
