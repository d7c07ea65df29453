// Waits that are needed where they stand.
// flags: --disable fuse-copies
// expect: unchanged
// expect: clean
// expect: remark `restrict` would tell arguments apart
__kernel void outputs_may_be_one_buffer(__global int *one, __global int *two, __local int *a, __local int *b)
{
    event_t first = async_work_group_copy(one, a, 32, 0);
    wait_group_events(1, &first);
    event_t second = async_work_group_copy(two, b, 32, 0);
    wait_group_events(1, &second);
}

__kernel void first_copy_gives_the_offset(__global const int *src, __global int *dst, int n)
{
    __local int offsets[32], tile[32];
    event_t first = async_work_group_copy(offsets, src, 32, 0);
    wait_group_events(1, &first);
    event_t second = async_work_group_copy(tile, src + offsets[0], 32, 0);
    wait_group_events(1, &second);
}

__kernel void work_overlaps_the_second(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    event_t first = async_work_group_copy(a, src, 32, 0);
    event_t second = async_work_group_copy(b, src + 32, 32, 0);
    wait_group_events(1, &first);
    int value = a[n];
    wait_group_events(1, &second);
    dst[get_global_id(0)] = value + b[n];
}

__kernel void wait_as_barrier(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32], mine[32];
    mine[get_local_id(0)] = n;
    event_t first = async_work_group_copy(a, src, 32, 0);
    wait_group_events(1, &first);
    int neighbour = mine[get_local_id(0) ^ 1];
    event_t second = async_work_group_copy(b, src + 32, 32, 0);
    wait_group_events(1, &second);
    dst[get_global_id(0)] = neighbour;
}

__kernel void rows_overlap(__global const int *src, __global int *dst, int n)
{
    __local int tile[128];
    for (int y = 0; y < 4; y++) {
        event_t row = async_work_group_copy(tile + y * 16, src + y * 64, 32, 0);
        wait_group_events(1, &row);
    }
}

__kernel void rows_wrap_round(__global const int *src, __global int *dst, int n)
{
    __local int tile[512];
    for (int y = 0; y < n; y++) {
        event_t row = async_work_group_copy(tile + (uchar)(y * 32), src + y * 64, 32, 0);
        wait_group_events(1, &row);
    }
}

__kernel void rows_double_back(__global const int *src, __global int *dst, int n)
{
    __local int tile[512];
    int at = 0, step = 64;
    for (int y = 0; y < n; y++) {
        event_t row = async_work_group_copy(tile + at, src + y * 64, 32, 0);
        wait_group_events(1, &row);
        at += step;
        step = -step;
    }
}

__kernel void chase_through_rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][32];
    for (int y = 1; y < 4; y++) {
        event_t row = async_work_group_copy(tile[y], src + tile[y - 1][0], 32, 0); // NOLINT(uninitialised-read)
        wait_group_events(1, &row);
    }
}

__kernel void another_configuration_waits_too(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    event_t first = async_work_group_copy(a, src, 32, 0);
    wait_group_events(1, &first);
#ifdef TRACE
    dst[0] = a[0];
#endif
    event_t second = async_work_group_copy(b, src + 32, 32, 0);
    wait_group_events(1, &second);
}
