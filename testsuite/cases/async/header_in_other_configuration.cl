// Another configuration puts these copies under a condition, which a fast path would escape.
// expect: unchanged
#ifndef WHEN
#define WHEN
#endif

__kernel void under_macro(__global const uint *src, __global uint *dst)
{
    __local uint tile[256];
    event_t ready = async_work_group_copy(tile, src, 16, 0);
    WHEN for (int r = 1; r < 16; r++) // expect: here may make it part of another statement
        ready = async_work_group_copy(tile + r * 16, src + r * 64, 16, ready);
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void under_skipped_branch(__global const uint *src, __global uint *dst)
{
    __local uint tile[256];
    event_t ready = async_work_group_copy(tile, src, 16, 0);
#ifdef ONLY_FIRST
    if (get_group_id(0) == 0)
#endif
    for (int r = 1; r < 16; r++) // expect: here may make it part of another statement
        ready = async_work_group_copy(tile + r * 16, src + r * 64, 16, ready);
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}
