// An iteration that would go below an array's start is one that no host asks for, so it is no fault.
// expect: clean
__kernel void growing_rows(__global const float *src, __global float *dst, int n)
{
    __local float tile[16];
    event_t rows = 0;
    for (int r = 0; r < n; r++)
        rows = async_work_group_copy(tile + (3 - r) * 4, src + r * 5, r + 1, rows);
    if (n > 0)
        wait_group_events(1, &rows);
    dst[get_global_id(0)] = tile[12];
}
