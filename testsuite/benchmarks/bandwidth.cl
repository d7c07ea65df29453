// Reads as fast as the device can: neighbouring work-items load neighbouring 16-byte pieces.
__kernel void bandwidth(__global const uint4 *in, __global uint *out)
{
    uint4 sum = 0;
    for (int i = 0; i < 16; i++)
        sum += in[(get_group_id(0) * 16 + i) * get_local_size(0) + get_local_id(0)];
    out[get_global_id(0)] = sum.x ^ sum.y ^ sum.z ^ sum.w;
}
