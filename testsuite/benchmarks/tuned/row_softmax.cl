#include "floats.clh"
__kernel void row_softmax(__global const float *in, __global float *out, int n)
{
    in += get_global_id(0) * n;
    out += get_global_id(0) * n;
    float top = -INFINITY, sum = 0;
    for (int j = 0; j < n; j += 32) {
        FETCH(p, in + j, 32)
        EACH(32) top = fmax(top, p[u]);
    }
    for (int j = 0; j < n; j += 32) {
        FETCH(p, in + j, 32)
        EACH(32) p[u] = exp(p[u] - top);
        PUT(out + j, p, 32)
        EACH(32) sum += p[u];
    }
    for (int j = 0; j < n; j += 32) {
        FETCH(p, out + j, 32)
        EACH(32) p[u] /= sum;
        PUT(out + j, p, 32)
    }
}
