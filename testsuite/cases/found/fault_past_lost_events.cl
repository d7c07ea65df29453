// The array's events cannot be followed, so no trial can show that the later fault is cured. Once
// the array was merged they could, and a second rewrite changed the output.
// expect: unchanged
// expect: finding missing-wait
event_t store(__global float *to, __local const float *from, size_t count, event_t joined)
{
    return async_work_group_copy(to, from, count, joined);
}

__kernel void k(__global const float *src, __global float *dst, int n)
{
    __local float first[16], second[16];
    event_t rows[4];
    for (int r = n - 1; r >= 0; r--)
        rows[r] = async_work_group_copy(second + r * 4, src + r * 8, 4, 0);
    if (n > 0)
        wait_group_events(n, rows);
    first[get_local_id(0)] = second[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t out = store(dst, first, 16, 0);
    first[get_local_id(0)] = 1;
}
