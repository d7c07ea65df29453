// Paths that a switch and a goto choose, for the whole group.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ready;
    int value = 7;
    switch (n) {
    case 0:
        goto done;
    case 1:
        ready = async_work_group_copy(tile, src + base, 32, 0);
        break;
    default:
        ready = async_work_group_strided_copy(tile, src + base, 32, n, 0);
    }
    wait_group_events(1, &ready);
    value = tile[31 - me];
done:
    dst[base + me] = value;
}
