// Another configuration puts both copies in one array.
// expect: remark 2 waits become one
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
#ifdef SHARED
    __local int *second = a;
#else
    __local int *second = b;
#endif
    event_t one = async_work_group_copy(a, src + base, 32, 0);
    wait_group_events(1, &one);
    event_t two = async_work_group_copy(second, src + 64 + base, 32, 0);
    wait_group_events(1, &two);
    dst[base + me] = a[31 - me] + 3 * second[me] + n;
}
