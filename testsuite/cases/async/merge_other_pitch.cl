// The rows are apart as rewritten, but overlap when built with a smaller pitch.
// expect: waits <= 0.25
#ifndef PITCH
#define PITCH 32
#endif
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[128], pair[64];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    for (int y = 0; y < n; y++) {
        event_t row = async_work_group_copy(tile + y * PITCH, src + y * 64 + base, 32, 0);
        wait_group_events(1, &row);
    }
    dst[base + me] = tile[me] + 3 * tile[3 * PITCH + me];
}
