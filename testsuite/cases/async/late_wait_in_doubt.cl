// A late wait is moved up only if all work-items are known to agree on its arguments.
// flags: --disable merge-events
// expect: finding missing-wait
// expect: lacks wait_group_events(count
// expect: lacks &e[first]
__kernel void count_in_doubt(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile, src, 8, 0);
    int count = 1;
    if (get_local_id(n))
        count = 1;
    dst[get_global_id(0)] = tile[0];
    wait_group_events(count, &e);
}

__kernel void list_in_doubt(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[1];
    e[0] = async_work_group_copy(tile, src, 8, 0);
    int first = 0;
    if (get_local_id(n))
        first = 0;
    dst[get_global_id(0)] = tile[0];
    wait_group_events(1, &e[first]);
}
