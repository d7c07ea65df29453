// The rows are apart as rewritten, but a macro reaches their pitch through a declaration.
// expect: remark merged:
// expect: remark fused:
#ifndef P
#define P 32
#endif
__constant int PITCH = P;
enum { STEP = P };
__constant int FROM_ENUM = STEP;

__kernel void rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[128];
    for (int y = 0; y < n; y++) {
        event_t row = async_work_group_copy(tile + y * PITCH, src + y * 64, 32, 0);
        wait_group_events(1, &row);
    }
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void pair(__global const int *src, __global int *dst, int n)
{
    __local int tile[128];
    event_t first = async_work_group_copy(tile, src, 32, 0);
    wait_group_events(1, &first);
    event_t second = async_work_group_copy(tile + FROM_ENUM, src + 64, 32, 0);
    wait_group_events(1, &second);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void own_constant(__global const int *src, __global int *dst, int n)
{
    __constant int pitch = P;
    __local int tile[128];
    for (int y = 0; y < n; y++) {
        event_t row = async_work_group_copy(tile + y * pitch, src + y * 64, 32, 0);
        wait_group_events(1, &row);
    }
    dst[get_global_id(0)] = tile[get_local_id(0)];
}
