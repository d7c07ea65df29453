// The halves are apart only while SPLIT is at least 32.
// flags: -DSPLIT=32
// expect: remark 2 waits become one
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t low = async_work_group_copy(tile, src + base, 32, 0);
    wait_group_events(1, &low);
    event_t high = async_work_group_copy(tile + SPLIT, src + 64 + base, 32, 0);
    wait_group_events(1, &high);
    dst[base + me] = tile[me] + 3 * tile[SPLIT + me] + n;
}
