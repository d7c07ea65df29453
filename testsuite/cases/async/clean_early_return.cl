// The whole group leaves early, and each way out has its wait.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ready = async_work_group_copy(tile, src + base, 32, 0);
    if (n == 0) {
        wait_group_events(1, &ready);
        return;
    }
    dst[64 + base + me] = src[me] * n;
    wait_group_events(1, &ready);
    dst[base + me] = tile[31 - me];
}
