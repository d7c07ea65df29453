// Only some work-items reach these loops, which is fine while they make no copy.
// expect: clean
__kernel void guarded_rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[8][8];
    dst[get_global_id(0)] = 1;
    if (get_global_id(0) / 16 >= 3)
        return;
    for (int y = 0; y < 8; y++) { // expect: here not all work-items may reach
        if (y < n) {
            event_t row = async_work_group_copy(tile[y], src + y * 64, 8, 0);
            wait_group_events(1, &row);
        }
    }
    dst[get_global_id(0)] = n > 0 ? tile[0][1] : 2;
}

__kernel void no_rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[8][8];
    dst[get_global_id(0)] = 1;
    if (get_global_id(0) / 16 >= 3)
        return;
    for (int y = 0; y < n; y++) { // expect: here fused: the group
        event_t row = async_work_group_copy(tile[y], src + y * 64, 8, 0);
        wait_group_events(1, &row);
    }
    dst[get_global_id(0)] = n > 0 ? tile[0][1] : 2;
}
