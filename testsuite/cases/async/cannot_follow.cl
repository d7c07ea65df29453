// The event's index comes from memory.
// expect: clean
// expect: unchanged
// expect: remark cannot be followed
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    event_t slots[8];
    slots[src[0]] = async_work_group_copy(tile, src, 32, 0);
    wait_group_events(1, &slots[src[1]]);
    dst[get_global_id(0)] = tile[n];
}
