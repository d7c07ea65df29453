__kernel void pool(__global const int *in, __global int *out, int length, int window, int stride, int pad)
{
    int i = get_global_id(0), best = INT_MIN;
    for (int k = 0; k < window; k++) {
        int j = i * stride - pad + k;
        if (j >= 0 && j < length && in[j] > best)
            best = in[j];
    }
    out[i] = best;
}
