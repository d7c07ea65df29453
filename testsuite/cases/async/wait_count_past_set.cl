// The array has room for four events, and holds two.
// expect: finding wait-count
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t parts[4];
    parts[0] = async_work_group_copy(a, src + base, 32, 0);
    parts[1] = async_work_group_copy(b, src + 64 + base, 32, 0);
    wait_group_events(4, parts);
    dst[base + me] = a[31 - me] * b[me] + n;
}
