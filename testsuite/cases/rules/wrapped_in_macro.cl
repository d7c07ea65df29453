// A correct kernel is wrapped in a macro that the including C++ file uses to make a string.
// expect: clean
STRINGIFY(
__kernel void scale(__global const float *in, __global float *out, float factor)
{
    size_t g = get_global_id(0);
    out[g] = factor * in[g];
}
)
