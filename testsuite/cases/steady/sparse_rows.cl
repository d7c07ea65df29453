// Compressed sparse rows: short, unaligned walks and a gather.
// expect: unchanged
__kernel void sparse_rows(__global const int *start, __global const int *column, __global const float *value,
                          __global const float *x, __global float *y, int n)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int j = start[row]; j < start[row + 1]; j++)
        sum += value[j] * x[column[j]];
    y[row] = sum;
}
