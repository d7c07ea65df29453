// One helper starts the copy and another finishes it.
// expect: clean
// expect: unchanged
event_t fetch(__local int *to, __global const int *from)
{
    return async_work_group_copy(to, from, 32, 0);
}

void finish(event_t *event)
{
    wait_group_events(1, event);
}

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    int total = 0;
    for (int step = 0; step < n; step++) {
        event_t ready = fetch(tile, src + step * 64 + base);
        finish(&ready);
        total = total * 3 + tile[31 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total;
}
