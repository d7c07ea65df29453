// The rows grow, and the pointers move.
// expect: remark fused
// expect: has clrw_i -=
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[256];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    __local int *to = tile;
    event_t rows = 0;
    src += base;
    for (int y = 0; y <= n; y++, src += 64) {
        rows = async_work_group_copy(to, src, y * 9 + 1, rows);
        to += y * 9 + 1;
    }
    int size = to - tile;
    if (n >= 0)
        wait_group_events(1, &rows);
    dst[base + me] = tile[me * 7 % size] + 3 * tile[size - 1];
}
