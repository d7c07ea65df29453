void fetch(__local int *to, __global const int *from)
{
    event_t ready = async_work_group_copy(to, from, 32, 0);
    wait_group_events(1, &ready);
}

event_t send(__global int *to, __local const int *from)
{
    return async_work_group_copy(to, from, 32, 0);
}

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t base = get_group_id(0) * 32;
    fetch(tile, src + base + n);
    event_t sent = send(dst + base, tile);
    wait_group_events(1, &sent);
}
