// Following a loop for many iterations made `n` too large for the copies after it: a false alarm.
// expect: clean
__kernel void rows_twice(__global int *dst, int n)
{
    __local int tile[20];
    for (int row = 0; row < 4; row++) {
        if (row >= n) {
            event_t done = async_work_group_copy(tile + row * 5, dst + row * 6, 5, 0);
            wait_group_events(1, &done);
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint row = 0; row != n; row++) {
            event_t done = async_work_group_copy(dst + row * 5, tile + row * 5, 4, 0);
            wait_group_events(1, &done);
        }
    }
}

__kernel void count_after_loop(__global int *dst, int n)
{
    __local int tile[64];
    for (int iteration = 1; iteration < n; iteration += 2) {
        event_t done = async_work_group_copy(dst, tile, 64, 0);
        wait_group_events(1, &done);
    }
    event_t both[2];
    both[0] = async_work_group_copy(dst + 100, tile, 16 * n, 0);
    both[1] = async_work_group_copy(dst + 200, tile, 64, 0);
    wait_group_events(2, both);
}

__kernel void list_filled_backwards(__global int *dst, int n)
{
    __local int tile[32];
    tile[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t rows[4];
    for (int row = n - 1; row >= 0; row--)
        rows[row] = async_work_group_copy(dst + row * 11, tile + row * 8, 8, 0);
    if (n > 0)
        wait_group_events(n, rows);
}
