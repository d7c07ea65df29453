// Loops that stay as they are on a GPU.
// flags: --disable merge-events
// expect: unchanged
// expect: remark each row is long enough
// expect: remark 3-vectors
// expect: remark rows that it writes may overlap
__kernel void long_rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][512];
    for (int y = 0; y < 4; y++) {
        event_t row = async_work_group_copy(tile[y], src + y * n, 512, 0);
        wait_group_events(1, &row);
    }
}

__kernel void padded_vectors(__global const float3 *src, int n)
{
    __local float3 tile[4][8];
    for (int y = 0; y < 4; y++) {
        event_t row = async_work_group_copy(tile[y], src + y * n, 8, 0);
        wait_group_events(1, &row);
    }
}

__kernel void ring(__global const int *src, __global int *dst, int n)
{
    __local int tile[2][8];
    for (int y = 0; y < n; y++) {
        event_t row = async_work_group_copy(tile[y & 1], src + y * n, 8, 0);
        wait_group_events(1, &row);
    }
}
