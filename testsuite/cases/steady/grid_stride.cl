// A loop that is coalesced as written, and runs four times.
// expect: unchanged
__kernel void grid_stride(__global const float *x, __global float *y, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] += 2 * x[i];
}
