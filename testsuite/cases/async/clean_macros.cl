// Macros write the copies and the waits, and a host picks the number of steps.
// expect: clean
// expect: unchanged
#ifndef STEPS
#define STEPS 3
#endif
#define FETCH(side, step) slot[side] = async_work_group_copy(tile[side], src + (step) * 64 + base, 32, 0)
#define FINISH(side) do { wait_group_events(1, &slot[side]); } while (0)

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[2][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t slot[2];
    int total = 0;
    FETCH(0, 0);
    for (int step = 0; step < STEPS; step++) {
        int now = step % 2;
        if (step + 1 < STEPS)
            FETCH(1 - now, step + 1);
        FINISH(now);
        total = total * 3 + tile[now][31 - me];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total + n;
}
