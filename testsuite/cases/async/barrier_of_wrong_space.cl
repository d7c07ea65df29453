// A local fence does not publish a store to global memory.
// expect: finding missing-barrier
// expect: has barrier(CLK_GLOBAL_MEM_FENCE);
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    dst[base + me] = src[base + me] + n;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t ready = async_work_group_copy(tile, dst + base, 32, 0);
    wait_group_events(1, &ready);
    dst[64 + base + me] = tile[31 - me];
}
