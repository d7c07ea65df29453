#include "floats.clh"
__kernel void half_dot(__global const half *weights, __global const float *x, int n, __global float *y)
{
    size_t row = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < n; j += 32) {
        uint4 packed[4];
        EACH(4) packed[u] = ((__global const uint4 *)(weights + row * n + j))[u];
        FETCH(r, x + j, 32)
        EACH(32) sum += vload_half(u, (half *)packed) * r[u];
    }
    y[row] = sum;
}
