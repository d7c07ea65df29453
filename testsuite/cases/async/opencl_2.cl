// Under OpenCL C 2.0, a helper's pointer and a wait's list are generic.
// cannot run: neither PoCL nor Oclgrind has generic pointers
// flags: -cl-std=CL2.0
// expect: finding missing-wait
// expect: occurs 1 wait_group_events
// expect: no-finding missing-barrier
int first(const int *from)
{
    return *from;
}

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    tile[get_local_id(0)] = n;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    event_t ready = async_work_group_copy(tile, src, 32, 0);
    dst[get_global_id(0)] = first(tile);
}
