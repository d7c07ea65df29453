// One helper drops its event, and the caller drops the other's.
// expect: finding missing-wait
void fetch(__local int *to, __global const int *from)
{
    async_work_group_copy(to, from, 32, 0);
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
    send(dst + base, tile);
}
