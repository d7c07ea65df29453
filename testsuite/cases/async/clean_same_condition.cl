// A copy and its wait under the same conditions, spelled differently.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ready;
    int fetching = 0;
    if (n > 2 || get_group_id(0) == 1) {
        ready = async_work_group_copy(tile, src + base, 32, 0);
        fetching = 1;
    }
    dst[base + me] = src[me];
    if (fetching)
        wait_group_events(1, &ready);
    if (!(n <= 2 && get_group_id(0) != 1))
        dst[base + me] += tile[31 - me];
}
