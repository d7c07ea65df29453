// A table, a mask and a guard against zero.
__constant float gains[4] = {0.5f, 1.5f, 2.5f, 4.0f};

__kernel void masked(__global const float *signal, __global const float *weight, __global const uchar *mask,
                     __global float *out, float fill)
{
    size_t i = get_global_id(0);
    if (mask[i] == 0 || isnan(signal[i]))
        out[i] = fill;
    else
        out[i] = weight[i] != 0.0f ? gains[mask[i] & 3] * signal[i] / weight[i] : signal[i];
}
