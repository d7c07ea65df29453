#ifndef ROWS
#define ROWS 2
#endif
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[ROWS][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t rows[ROWS];
    for (int y = 0; y < ROWS; y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64 + base, 32, 0);
    wait_group_events(ROWS, rows);
    dst[base + me] = tile[0][me] * tile[ROWS - 1][31 - me] + n;
}
