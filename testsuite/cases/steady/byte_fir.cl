// A filter over a byte signal, with the taps in memory.
// expect: unchanged
__kernel void byte_fir(__global const char *signal, __global const char *taps, int n, __global int *out)
{
    int id = get_global_id(0), sum = 0;
    for (int j = 0; j < n; j++)
        sum += signal[id + j] * taps[n - 1 - j];
    out[id] = sum;
}
