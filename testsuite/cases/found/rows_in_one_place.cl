// Rows that are known to overlap need no run-time test.
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[16];
    for (int r = 0; r < n; r++) { // expect: here not fused: the rows that it writes may overlap
        event_t done = async_work_group_copy(tile + r * 0, src + r * 6, 4, 0);
        wait_group_events(1, &done);
    }
    dst[get_global_id(0)] = tile[0];
}
