// Each loop can be fused only once its events are merged.
__kernel void counted(__global const int *src, __global int *dst, int n)
{
    __local int tile[8][8];
    event_t rows[8];
    int count = 0;
    for (int y = 0; y < n; y++) // expect: here fused after the merge
        rows[count++] = async_work_group_copy(tile[y], src + y * 64, 8, 0);
    wait_group_events(count, rows);
    dst[get_global_id(0)] = tile[n - 1][get_local_id(0) % 8];
}
