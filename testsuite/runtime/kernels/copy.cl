__kernel __attribute__((reqd_work_group_size(16, 1, 1))) void
mirror(__global const int *src, __global int *dst)
{
    __local int tile[16];
    event_t ready = async_work_group_copy(tile, src + get_group_id(0) * 16, 16, 0);
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = tile[15 - get_local_id(0)];
}
