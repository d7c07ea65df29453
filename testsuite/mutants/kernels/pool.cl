// The maximum over each window, with a stride and padding.
__kernel void pool(__global const int *in, __global int *out, int length, int window, int stride, int pad)
{
    int i = get_global_id(0);
    int first = max(i * stride - pad, 0), end = min(i * stride - pad + window, length);
    int best = INT_MIN;
    for (int j = first; j < end; j++)
        best = max(best, in[j]);
    out[i] = best;
}
