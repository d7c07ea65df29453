// The sum is in the middle of the other argument, when both are one buffer.
// expect: remark in registers, if a test finds no overlap
__kernel void k(__global const float *x, __global float *y, int at, int n)
{
    for (int j = 0; j < n; j++)
        y[at] += x[j];
}
