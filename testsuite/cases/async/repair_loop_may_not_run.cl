// With no iteration of the loop there is no fault, and the repair must not make one.
// expect: finding missing-wait
// expect: occurs 2 if (clrw_pending
__kernel void never_set(__global const int *src, __global int *dst, int n)
{
    __local int tile[2][32];
    size_t me = get_local_id(0);
    event_t sent;
    for (int i = 0; i < n; i++) {
        tile[i & 1][me] = src[i * 32 + me];
        if (i > 0)
            wait_group_events(1, &sent);
        barrier(CLK_LOCAL_MEM_FENCE);
        sent = async_work_group_copy(dst + (get_group_id(0) * n + i) * 32, tile[i & 1], 32, 0);
    }
}

__kernel void released(__global const int *src, __global int *dst, int n)
{
    __local int first[32], tile[2][32];
    size_t me = get_local_id(0);
    event_t moved = async_work_group_copy(first, src, 32, 0);
    wait_group_events(1, &moved);
    dst[512 + get_global_id(0)] = first[me];
    for (int i = 0; i < n; i++) {
        if (i > 0)
            wait_group_events(1, &moved);
        moved = async_work_group_copy(tile[i & 1], src + i * 32, 32, 0);
    }
}
