// The wait of a double buffer comes after the use. Moving it keeps the overlap.
// expect: finding missing-wait
// expect: occurs 1 wait_group_events
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[2][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t slot[2];
    int total = 0;
    slot[0] = async_work_group_copy(tile[0], src + base, 32, 0);
    for (int step = 0; step < n; step++) {
        int now = step & 1;
        if (step + 1 < n)
            slot[!now] = async_work_group_copy(tile[!now], src + (step + 1) * 64 + base, 32, 0);
        total = total * 3 + tile[now][31 - me];
        wait_group_events(1, &slot[now]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total;
}
