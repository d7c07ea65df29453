#include "floats.clh"
__kernel void row_filter(__global const float *in, __global float *out, int n)
{
    size_t row = get_global_id(0) * n;
    float last = 0;
    for (int j = 0; j < n; j += 32) {
        FETCH(p, in + row + j, 32)
        EACH(32) p[u] = last = j + u == 0 ? p[u] : 0.25f * p[u] + last / 2;
        PUT(out + row + j, p, 32)
    }
}
