// The array is filled by a counter, and waited for as a whole in each iteration.
// expect: clean
// expect: lacks events[
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t events[2];
    int total = 0;
    for (int step = 0; step < 2; step++) {
        int count = 0;
        if (n & 1)
            events[count++] = async_work_group_copy(a, src + step * 64 + base, 32, 0);
        if (n & 2)
            events[count++] = async_work_group_copy(b, src + step * 64 + 128 + base, 32, 0);
        wait_group_events(count, events);
        total += (n & 1 ? a[31 - me] : 1) * (n & 2 ? b[me] : 1);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total;
}
