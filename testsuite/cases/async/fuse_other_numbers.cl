// The fused copy serves other numbers of rows and other pitches, but no other types.
// flags: -DROWS=4 -DPITCH=8
// expect: has _rows_apart(4 * (long)(PITCH), 32)
__kernel void k(__global const int *src, __global int *dst)
{
    __local int tile[64];
    for (int i = get_local_id(0); i < 64; i += get_local_size(0))
        tile[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = 0; r < ROWS; r++) {
        event_t done = async_work_group_copy(tile + r * PITCH, src + r * 20, 8, 0);
        wait_group_events(1, &done);
    }
    for (int i = get_local_id(0); i < 64; i += get_local_size(0))
        dst[i] = tile[i];
}
