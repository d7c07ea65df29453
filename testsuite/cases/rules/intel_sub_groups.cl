// A correct kernel uses Intel's sub-group block read and shuffle.
// expect: clean
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
__kernel __attribute__((intel_reqd_sub_group_size(8)))
void swap_lanes(__global const uint *in, __global uint *out)
{
    uint lane = get_sub_group_local_id();
    uint v = intel_sub_group_block_read(in + get_global_id(0) - lane);
    out[get_global_id(0)] = intel_sub_group_shuffle(v, lane ^ 1);
}
