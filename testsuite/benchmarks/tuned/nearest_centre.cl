#include "floats.clh"
__kernel void nearest_centre(__global const float *points, __global const float *centres, int k, int d,
                             __global int *owner)
{
    size_t id = get_global_id(0);
    float best = INFINITY;
    for (int c = 0; c < k; c++) {
        float distance = 0;
        for (int j = 0; j < d; j += 16) {
            FETCH(p, points + id * d + j, 16)
            FETCH(r, centres + c * d + j, 16)
            EACH(16) distance += (p[u] - r[u]) * (p[u] - r[u]);
        }
        if (distance < best) {
            best = distance;
            owner[id] = c;
        }
    }
}
