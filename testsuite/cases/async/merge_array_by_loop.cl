// A loop fills the array.
// expect: clean
// expect: remark one event replaces the array
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t rows[4];
    for (int y = 0; y < n; y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64 + base, 32, 0);
    wait_group_events(n, rows);
    dst[base + me] = tile[0][31 - me] * tile[n - 1][me];
}
