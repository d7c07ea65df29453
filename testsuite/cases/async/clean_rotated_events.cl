// A double buffer whose events and pointers change places each iteration.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int one[32], two[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    __local int *now = one, *next = two;
    event_t current = async_work_group_copy(now, src + base, 32, 0), coming;
    int total = 0;
    for (int step = 0; step < n; step++) {
        bool last = step + 1 >= n;
        if (!last)
            coming = async_work_group_copy(next, src + (step + 1) * 64 + base, 32, 0);
        wait_group_events(1, &current);
        current = coming;
        total = total * 3 + now[31 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int *spare = now;
        now = next;
        next = spare;
    }
    dst[base + me] = total;
}
