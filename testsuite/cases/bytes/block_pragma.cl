// FP_CONTRACT must stay first in its block.
// flags: --enable stage-local
// expect: remark loop staged
// expect: occurs 4 int clrw_count
__kernel void in_kernel(__global const uchar *in, uint n, __global uint *out)
{
#pragma OPENCL FP_CONTRACT OFF
    float sum = 0;
    for (uint i = 0; i < n; i++)
        sum = sum * 0.9f + in[get_global_id(0) * 128 + i];
    out[get_global_id(0)] = as_uint(sum);
}

float in_loop(__global const uchar *bytes, uint n, float sum)
{
    for (uint i = 0; i < n; i++) {
#pragma OPENCL FP_CONTRACT OFF
        sum = sum * 0.9f + bytes[i];
    }
    return sum;
}

float before_loop(__global const uchar *bytes, uint n, float sum)
{
#pragma OPENCL FP_CONTRACT OFF
    for (uint i = 0; i < n; i++)
        sum = sum * 0.9f + bytes[i];
    return sum;
}

__kernel void in_helpers(__global const uchar *in, uint n, __global uint *out)
{
    out[get_global_id(0)] = as_uint(before_loop(in, n, in_loop(in, n, 0)));
}
