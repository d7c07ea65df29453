// Two sums, which are one cell when the arguments are the same buffer.
// expect: remark in registers, if a test finds no overlap
__kernel void k(__global const float *in, __global float *sum, __global float *squares, int n)
{
    int id = get_global_id(0);
    for (int j = 0; j < n; j++) {
        sum[id] += in[id * n + j];
        squares[id] += in[id * n + j] * in[id * n + j];
    }
}
