// One variable serves each copy, and a second is declared with it.
// expect: waits <= 0.34
// expect: lacks other
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[64], more[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t done, other;
    done = async_work_group_copy(tile, src + base, 32, 0);
    wait_group_events(1, &done);
    int offset = n * 64;
    done = async_work_group_copy(tile + 32, src + offset + base, 32, 0);
    wait_group_events(1, &done);
    other = async_work_group_copy(more, src + 128 + base, 32, 0);
    wait_group_events(1, &other);
    dst[base + me] = tile[31 - me] + tile[32 + me] * more[31 - me];
}
