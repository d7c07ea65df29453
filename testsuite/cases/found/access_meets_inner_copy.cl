// Neither the first work-item nor the last one touches what these copies are sure to.
__kernel void short_copy(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    for (int i = get_local_id(0); i < 24; i += get_local_size(0))
        tile[i] = i;
    event_t e = async_work_group_copy(tile + 1, src, n, 0); // expect: finding missing-barrier here
    wait_group_events(1, &e);
    dst[get_global_id(0)] = tile[1];
}

__kernel void write_backwards(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile + 5, src, n, 0);
    if (get_local_id(0) < 32)
        tile[31 - get_local_id(0)] = 0; // expect: finding missing-wait here
    wait_group_events(1, &e);
}
