// Two copies stay ahead, in thirds of one flat array.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[3 * 32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t slot[3];
    int total = 0;
    slot[0] = async_work_group_copy(tile, src + base, 32, 0);
    if (n > 1)
        slot[1] = async_work_group_copy(tile + 32, src + 64 + base, 32, 0);
    for (int step = 0; step < n; step++) {
        int ahead = step + 2;
        if (ahead < n)
            slot[ahead % 3] = async_work_group_copy(tile + ahead % 3 * 32, src + ahead * 64 + base, 32, 0);
        wait_group_events(1, &slot[step % 3]);
        total = total * 3 + tile[step % 3 * 32 + 31 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total;
}
