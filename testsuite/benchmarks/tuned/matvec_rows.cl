#include "floats.clh"
__kernel void matvec_rows(__global float *a, __global float *x, __global float *y, int rows, int n)
{
    int i = get_global_id(0);
    float sum = y[i];
    for (int j = 0; j < n; j += 32) {
        FETCH(p, a + i * n + j, 32)
        FETCH(r, x + j, 32)
        EACH(32) sum += p[u] * r[u];
    }
    y[i] = sum;
}
