// A grid-stride loop.
__kernel void axpy(__global const float *x, __global float *y, float a, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] += a * x[i];
}
