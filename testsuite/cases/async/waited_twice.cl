// The second wait has nothing left to wait for, and the chain has ended.
// expect: finding stale-event
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ready = async_work_group_copy(a, src + base, 32, 0);
    wait_group_events(1, &ready);
    n += a[31 - me];
    wait_group_events(1, &ready);
    ready = async_work_group_copy(b, src + 64 + base, 32, ready);
    wait_group_events(1, &ready);
    dst[base + me] = b[31 - me] + n;
}
