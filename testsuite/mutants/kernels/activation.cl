// One of several functions, chosen by a mode, with an optional bias.
__kernel void activation(__global const float *in, __global const float *bias, __global float *out,
                         int mode, float slope)
{
    size_t i = get_global_id(0);
    float v = in[i];
    if (bias)
        v += bias[i % 4];
    switch (mode) {
    case 1:
        v = v < 0.0f ? v * slope : v;
        break;
    case 2:
        v = v > 6.0f ? 6.0f : v;
        break;
    case 17:
        v = 1.0f / (1.0f + fabs(v));
        break;
    }
    out[i] = v;
}
