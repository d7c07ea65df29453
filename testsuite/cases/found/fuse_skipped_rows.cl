// Rows that an `if` skips may have a negative length, over which the fused copy never ended.
// expect: remark fused
__kernel void k(__global const int *src, __global int *dst, int width)
{
    __local int tile[4][8];
    size_t id = get_global_id(0);
    tile[id][0] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < 4; row++) {
        if (width > 0) {
            event_t done = async_work_group_copy(tile[row], src + row * 10, width, 0);
            wait_group_events(1, &done);
        }
    }
    dst[id] = tile[id][0];
}
