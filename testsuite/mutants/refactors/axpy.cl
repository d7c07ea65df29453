__kernel void axpy(__global const float *x, __global float *y, float a, int n)
{
    const int stride = get_global_size(0);
    int at = get_global_id(0);
    while (at < n) {
        y[at] += a * x[at];
        at += stride;
    }
}
