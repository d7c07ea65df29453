__constant float gains[4] = {0.5f, 1.5f, 2.5f, 4.0f};

__kernel void masked(__global const float *signal, __global const float *weight, __global const uchar *mask,
                     __global float *out, float fill)
{
    size_t i = get_global_id(0);
    float s = signal[i], w = weight[i];
    float scaled = w == 0.0f ? s : gains[mask[i] % 4] * s / w;
    out[i] = mask[i] && s == s ? scaled : fill;
}
