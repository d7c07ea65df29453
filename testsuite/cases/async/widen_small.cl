// expect: unchanged
// expect: remark it is small
__kernel void k(__global const uchar *src, __global uchar *dst)
{
    __local uchar tile[64];
    event_t in = async_work_group_copy(tile, src, 64, 0);
    wait_group_events(1, &in);
    dst[get_global_id(0)] = tile[63 - get_local_id(0)];
}
