// The wait exists only when built with SYNC, so the added one must not.
// expect: finding missing-wait
// expect: has #if !defined(SYNC)
#ifdef SYNC
#define FINISH(event) wait_group_events(1, &event)
#else
#define FINISH(event)
#endif

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ready = async_work_group_copy(tile, src + base, 32, 0);
    FINISH(ready);
    dst[base + me] = tile[31 - me] + n;
}
