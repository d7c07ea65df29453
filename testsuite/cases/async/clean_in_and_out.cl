// Input and output are both double-buffered, and an epilogue drains the output.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int in[2][32], out[2][32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t fetched[2], stored[2];
    int side = 0;
    fetched[0] = async_work_group_copy(in[0], src + base, 32, 0);
    for (int step = 0; step < n; step++) {
        if (step != n - 1)
            fetched[side ^ 1] = async_work_group_copy(in[side ^ 1], src + (step + 1) * 64 + base, 32, 0);
        wait_group_events(1, &fetched[side]);
        if (step >= 2)
            wait_group_events(1, &stored[side]);
        out[side][me] = in[side][31 - me] + step;
        barrier(CLK_LOCAL_MEM_FENCE);
        stored[side] = async_work_group_copy(dst + step * 64 + base, out[side], 32, 0);
        side ^= 1;
    }
    if (n > 1)
        wait_group_events(1, &stored[n & 1]);
    wait_group_events(1, &stored[(n - 1) & 1]);
}
