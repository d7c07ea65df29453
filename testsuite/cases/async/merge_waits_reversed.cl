// The waits come in the other order, and the second variable is used again.
// expect: waits <= 0.67
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t first = async_work_group_copy(a, src + base, 32, 0);
    event_t second = async_work_group_copy(b, src + 64 + base, 32, 0);
    wait_group_events(1, &second);
    wait_group_events(1, &first);
    a[me] += b[31 - me] + n;
    barrier(CLK_LOCAL_MEM_FENCE);
    second = async_work_group_copy(dst + base, a, 32, 0);
    wait_group_events(1, &second);
}
