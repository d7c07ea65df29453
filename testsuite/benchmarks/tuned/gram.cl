#include "floats.clh"
__kernel void gram(__global const float *a, __global float *g, int n, int depth)
{
    int j = get_global_id(0), i = get_global_id(1);
    float sum = g[i * n + j];
    for (int k = 0; k < depth; k += 16) {
        FETCH(p, a + i * depth + k, 16)
        FETCH(r, a + j * depth + k, 16)
        EACH(16) sum += p[u] * r[u];
    }
    g[i * n + j] = sum;
}
