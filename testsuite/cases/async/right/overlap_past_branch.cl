__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    if (n > 0)
    {
        event_t ready = async_work_group_copy(tile, src + base, 32, 0);
        wait_group_events(1, &ready);
    }
    int total = 0;
    for (int i = 0; i < 8; i++)
        total += src[i * 64 + me];
    dst[base + me] = total + (n > 0 ? tile[31 - me] : 0);
}
