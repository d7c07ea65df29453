// c = a * b, for matrices of n by n. Each work-item computes one element.
__kernel void product(__global const float *a, __global const float *b, __global float *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    c[row * n + column] = 0;
    for (int k = 0; k < n; k++)
        c[row * n + column] += a[row * n + k] * b[k * n + column];
}
