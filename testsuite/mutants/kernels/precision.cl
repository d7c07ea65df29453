// Branches that macros select.
#ifndef ORDER
#define ORDER 1
#endif
__kernel void precision(__global const int *in, __global int *out, int scale)
{
    size_t i = get_global_id(0);
    int v = in[i];
#if ORDER == 1
    v = in[i + 1] - v;
#elif ORDER == 2
    v = in[i + 2] - 2 * in[i + 1] + v;
#endif
#ifdef SCALED
    v = v * scale + 3;
#endif
    out[i] = v;
}
