#include "floats.clh"
__kernel void covariance(__global float *data, __global float *result, int samples, int m)
{
    int p = get_global_id(0);
    for (int q = p; q < m; q++) {
        float sum = 0;
        for (int s = 0; s < samples; s += 16) {
            float left[16], right[16];
            EACH(16) left[u] = data[(s + u) * m + p], right[u] = data[(s + u) * m + q];
            EACH(16) sum += left[u] * right[u];
        }
        result[q * m + p] = result[p * m + q] = sum;
    }
}
