#define FETCH(to, from) async_work_group_copy(to, from, 32, 0)
#define SEND(to, from) do { event_t e = async_work_group_copy(to, from, 32, 0); wait_group_events(1, &e); } while (0)

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ready = FETCH(tile, src + base + n);
    wait_group_events(1, &ready);
    SEND(dst + base, tile);
}
