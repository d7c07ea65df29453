// Copies that are too many, that have gaps, or whose text holds a directive.
// flags: --disable merge-events
// expect: unchanged

__kernel void many(__global const int *src, __global int *dst)
{
    __local int tile[640];
    event_t event = 0;
    for (int r = 0; r < 8; r++) { // expect: here too many copies
        event = async_work_group_copy(tile + r * 68 + 0, src + r * 200 + 0, 4, event);
        event = async_work_group_copy(tile + r * 68 + 4, src + r * 200 + 8, 4, event);
        event = async_work_group_copy(tile + r * 68 + 8, src + r * 200 + 16, 4, event);
        event = async_work_group_copy(tile + r * 68 + 12, src + r * 200 + 24, 4, event);
        event = async_work_group_copy(tile + r * 68 + 16, src + r * 200 + 32, 4, event);
        event = async_work_group_copy(tile + r * 68 + 20, src + r * 200 + 40, 4, event);
        event = async_work_group_copy(tile + r * 68 + 24, src + r * 200 + 48, 4, event);
        event = async_work_group_copy(tile + r * 68 + 28, src + r * 200 + 56, 4, event);
        event = async_work_group_copy(tile + r * 68 + 32, src + r * 200 + 64, 4, event);
        event = async_work_group_copy(tile + r * 68 + 36, src + r * 200 + 72, 4, event);
        event = async_work_group_copy(tile + r * 68 + 40, src + r * 200 + 80, 4, event);
        event = async_work_group_copy(tile + r * 68 + 44, src + r * 200 + 88, 4, event);
        event = async_work_group_copy(tile + r * 68 + 48, src + r * 200 + 96, 4, event);
        event = async_work_group_copy(tile + r * 68 + 52, src + r * 200 + 104, 4, event);
        event = async_work_group_copy(tile + r * 68 + 56, src + r * 200 + 112, 4, event);
        event = async_work_group_copy(tile + r * 68 + 60, src + r * 200 + 120, 4, event);
        event = async_work_group_copy(tile + r * 68 + 64, src + r * 200 + 128, 4, event);
    }
    wait_group_events(1, &event);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void directive_in_loop(__global const int *src, __global int *dst)
{
    __local int tile[64];
    event_t event = 0;
    for (int r = 0; r < 16; r++) { // expect: here holds a directive
#define WIDTH 4
        event = async_work_group_copy(tile + r * 4, src + r * 8, 4, event);
    }
    wait_group_events(1, &event);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void directive_in_wait(__global const int *src, __global int *dst)
{
    __local int tile[64];
    event_t event = 0;
    for (int r = 0; r < 16; r++) // expect: here its wait cannot be replaced
        event = async_work_group_copy(tile + r * 4, src + r * 8, 4, event);
    wait_group_events(1,
#define HEIGHT 16
                      &event);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void gaps(__global const uchar *src, __global uchar *dst)
{
    __local uchar tile[512];
    event_t event = async_work_group_strided_copy(tile, src, 512, 2, 0); // expect: here not all neighbours
    wait_group_events(1, &event);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}
