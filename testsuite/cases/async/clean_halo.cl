// Work-items fill what lies around the copy while it is in flight.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[34];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    if (me == 0)
        tile[0] = -1;
    event_t ready = async_work_group_copy(tile + 1, src + base, n, 0);
    if (me >= n)
        tile[me + 1] = 0;
    if (me == 31)
        tile[33] = -2;
    wait_group_events(1, &ready);
    barrier(CLK_LOCAL_MEM_FENCE);
    dst[base + me] = tile[me] + tile[me + 1] * 3 + tile[me + 2];
}
