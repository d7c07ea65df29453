__kernel void quantise(__global const int *in, __global char *out, int multiplier, int zero_point)
{
    size_t i = get_global_id(0);
    out[i] = convert_char_sat((((long)in[i] * multiplier + 128) >> 8) + zero_point);
}
