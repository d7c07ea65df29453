// A correct kernel uses AMD's bit-alignment and bit-field built-ins.
// expect: clean
#pragma OPENCL EXTENSION cl_amd_media_ops : enable
#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable
__kernel void scramble(__global const uint2 *in, __global uint2 *out)
{
    uint2 v = in[get_global_id(0)];
    uint2 turned = amd_bitalign(v, v.yx, (uint2)(7));
    out[get_global_id(0)] = turned + amd_bfe(v.x, 8u, 8u);
}
