// The next iteration refills the source while the copy out is in flight.
// expect: finding missing-wait
// expect: warning 'tile' is written while a copy may still be using it
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t sent;
    for (int step = 0; step < n; step++) {
        tile[me] = src[step * 64 + base + me];
        barrier(CLK_LOCAL_MEM_FENCE);
        sent = async_work_group_copy(dst + step * 64 + base, tile, 32, 0);
    }
    wait_group_events(1, &sent);
}
