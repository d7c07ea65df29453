__kernel void sparse(__global const int *starts, __global const int *columns, __global const float *values,
                     __global const float *x, __global float *y, int rows)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;
    const int first = starts[row], end = starts[row + 1];
    float sum = 0.0f;
    for (int j = first; j < end; j++)
        sum += values[j] * x[columns[j]];
    y[row] = sum;
}
