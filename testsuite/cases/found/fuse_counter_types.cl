// A fused row's counter was summed in other types than its own: -1 + 0u is no -1 in a long.
// expect: occurs 2 clrw_height =
__kernel void k(__global const int *src, __global int *dst, float start)
{
    __local int tile[4][8], other[4][8];
    for (long row = -1; row < 3; row++) {
        event_t done = async_work_group_copy(tile[row + 1], src + (row + 1) * 10, 8, 0);
        wait_group_events(1, &done);
    }
    for (int row = start; row < 4; row++) {
        event_t done = async_work_group_copy(other[row], src + row * 10, 8, 0);
        wait_group_events(1, &done);
    }
    size_t id = get_global_id(0);
    dst[id] = tile[id][id] / 2 + other[id][id] / 4;
}
