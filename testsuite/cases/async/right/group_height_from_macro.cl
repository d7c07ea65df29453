#ifndef BY
#define BY 1
#endif
#define SHAPE __attribute__((reqd_work_group_size(32, BY, 1)))
__kernel SHAPE void one_row(__global const int *src, __global int *dst)
{
    __local int tile[64];
    event_t ready = async_work_group_copy(tile, src, 32, 0);
    ready = async_work_group_copy(tile + 32, src + 64, 32, ready);
    wait_group_events(1, &ready);
    if (get_local_id(1) == 0) {
        dst[get_global_id(0)] = tile[get_local_id(0)];
    }
}
