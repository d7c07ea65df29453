// The 2D and 3D copies need waits too. Their fence orders copies, and replaces no wait.
// cannot run: neither PoCL nor Oclgrind has these copies
// expect: occurs 2 wait_group_events(1,
__kernel void fenced(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t both = async_work_group_copy_2D2D(tile, 0, src, 0, 4, 8, 8, n, 8, 0);
    async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
    both = async_work_group_copy_2D2D(dst, 0, tile, 0, 4, 8, 8, 8, n, both);
    wait_group_events(1, &both);
}

__kernel void fence_for_wait(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    async_work_group_copy_3D3D(tile, 0, src, 0, 4, 4, 4, 4, n, n * n, 4, 16, 0);
    async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
    dst[get_global_id(0)] = tile[63 - get_local_id(0)]; // expect: finding missing-wait here
}
