// Some work-items may still be reading the tile when the next iteration's copy starts.
// expect: finding missing-barrier
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    int total = 0;
    for (int step = 0; step < n; step++) {
        event_t ready = async_work_group_copy(tile, src + step * 64 + base, 32, 0);
        wait_group_events(1, &ready);
        total = total * 3 + tile[31 - me];
    }
    dst[base + me] = total;
}
