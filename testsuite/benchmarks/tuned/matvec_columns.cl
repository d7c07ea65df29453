#include "floats.clh"
__kernel void matvec_columns(__global float *a, __global float *x, __global float *y, int rows, int n)
{
    int j = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < rows; i += 32) {
        float p[32];
        EACH(32) p[u] = a[(i + u) * n + j];
        FETCH(r, x + i, 32)
        EACH(32) sum += p[u] * r[u];
    }
    y[j] = sum;
}
