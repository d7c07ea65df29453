// The conditional is about another variable of the same name, so the repair needs no guard.
// expect: finding missing-wait
// expect: occurs 1 #if
__kernel void k(__global const int *src, __global int *dst)
{
    __local int tile[16];
    {
        event_t done = async_work_group_copy(tile, src, 16, 0);
#ifdef EARLY
        wait_group_events(1, &done);
#else
        prefetch(src + 16, 16);
        wait_group_events(1, &done);
#endif
    }
    {
        event_t done = async_work_group_copy(dst, tile, 16, 0);
    }
}
