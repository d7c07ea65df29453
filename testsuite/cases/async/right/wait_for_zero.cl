__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t rows = 0;
    for (int y = 0; y < n; y++)
        rows = async_work_group_copy(tile[y], src + y * 64 + base, 32, rows);
    if (n > 0)
    wait_group_events(1, &rows);
    dst[base + me] = n > 0 ? tile[n - 1][31 - me] : 5;
}
