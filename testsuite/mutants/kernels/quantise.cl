// Fixed-point scaling with rounding and saturation.
__kernel void quantise(__global const int *in, __global char *out, int multiplier, int zero_point)
{
    size_t i = get_global_id(0);
    long wide = (long)in[i] * multiplier;
    long rounded = (wide + 128) >> 8;
    long v = rounded + zero_point;
    out[i] = v > 127 ? 127 : v < -128 ? -128 : v;
}
