// A correct kernel holds inline PTX with NVIDIA's constraints for 64-bit and float registers.
// expect: clean
__kernel void wide_product(__global const uint *in, __global ulong *out, __global float *root)
{
    size_t g = get_global_id(0);
    ulong product;
    float r;
    asm("mul.wide.u32 %0, %1, %1;" : "=l"(product) : "r"(in[g]));
    asm("sqrt.approx.f32 %0, %1;" : "=f"(r) : "f"((float)in[g]));
    out[g] = product;
    root[g] = r;
}
