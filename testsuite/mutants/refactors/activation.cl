static float activate(float v, int mode, float slope)
{
    if (mode == 1 && v < 0.0f)
        return v * slope;
    if (mode == 2 && v > 6.0f)
        return 6.0f;
    return mode == 17 ? 1.0f / (1.0f + fabs(v)) : v;
}

__kernel void activation(__global const float *in, __global const float *bias, __global float *out,
                         int mode, float slope)
{
    size_t i = get_global_id(0);
    out[i] = activate(bias ? in[i] + bias[i & 3] : in[i], mode, slope);
}
