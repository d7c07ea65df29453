// The same over floats.
// expect: unchanged
__kernel void float_fir(__global const float *signal, __global const float *taps, int n, __global float *out)
{
    int id = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += signal[id + j] * taps[j];
    out[id] = sum;
}
