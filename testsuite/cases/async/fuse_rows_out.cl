// Rows go out at a pitch that only the launch knows, and that may make them overlap.
// expect: has if they are apart and few
// expect: remark fused
__kernel void k(__global const int *src, __global int *dst, int pitch, int width)
{
    __local int tile[6][9];
    size_t group = get_group_id(0);
    event_t whole = async_work_group_copy(&tile[0][0], src + group * 54, 54, 0);
    wait_group_events(1, &whole);
    int y;
    for (y = 1; y < 6; y += 2) {
        int start = group * 128 + y * pitch;
        event_t row = async_work_group_copy(dst + start, tile[y], width, 0);
        wait_group_events(1, &row);
    }
    dst[256 + get_global_id(0) + 8 * get_global_id(1) + 32 * get_global_id(2)] = y;
}
