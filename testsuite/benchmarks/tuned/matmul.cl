#include "floats.clh"
__kernel void matmul(__global float *a, __global float *b, __global float *c, int m, int n, int depth)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = c[row * n + column] * 2;
    for (int k = 0; k < depth; k += 16) {
        FETCH(p, a + row * depth + k, 16)
        EACH(16) sum += p[u] * b[(k + u) * n + column];
    }
    c[row * n + column] = sum;
}
