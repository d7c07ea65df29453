// Each group takes every other tile, so the parity of its first one is not known.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[2][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    int first = get_group_id(0) * n, end = first + n, total = 0;
    event_t slot[2];
    slot[first & 1] = async_work_group_copy(tile[first & 1], src + first * 32, 32, 0);
    for (int t = first; t < end; t++) {
        wait_group_events(1, &slot[t & 1]);
        if (t + 1 < end)
            slot[(t + 1) & 1] = async_work_group_copy(tile[(t + 1) & 1], src + (t + 1) * 32, 32, 0);
        total = total * 3 + tile[t & 1][31 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total;
}
