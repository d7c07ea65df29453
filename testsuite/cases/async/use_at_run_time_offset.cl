__kernel void halo(__global const int *src, __global int *dst, __local int *tile, int r)
{
    int me = get_local_id(0);
    tile[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t ready = async_work_group_copy(tile, src, get_local_size(0) + 2 * r, 0);
    dst[get_global_id(0)] = tile[me + r]; // expect: finding missing-wait here
    wait_group_events(1, &ready);
}

// Nothing else has filled the tile, so any read is of the copy's part.
__kernel void only_writer(__global const int *src, __global int *dst, int n, int r)
{
    __local int tile[256];
    event_t ready = async_work_group_copy(tile, src, n, 0);
    dst[get_global_id(0)] = tile[(int)get_local_id(0) + r]; // expect: finding missing-wait here
    wait_group_events(1, &ready);
}
