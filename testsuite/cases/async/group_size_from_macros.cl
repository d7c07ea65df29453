// Faults are judged by the group size as rewritten, but no edit may rely on it.
// flags: -DWG=32 -DCPU
// expect: no-finding divergent-async
// expect: no-finding missing-barrier
__kernel __attribute__((reqd_work_group_size(WG, 1, 1)))
void sized_copies(__global const int *src, __global int *dst)
{
    __local int tile[256];
    event_t first = async_work_group_copy(tile, src, get_local_size(0), 0);
    wait_group_events(1, &first); // expect: here a later copy may touch the same memory
    event_t second = async_work_group_copy(tile + 32, src + 128, get_local_size(0), 0);
    wait_group_events(1, &second);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel __attribute__((reqd_work_group_size(32, 1, 1)))
void fixed_size(__global const int *src, __global int *dst)
{
    __local int tile[WG * 2];
    event_t first = async_work_group_copy(tile, src, get_local_size(0), 0);
    wait_group_events(1, &first); // expect: here 2 waits become one
    event_t second = async_work_group_copy(tile + 32, src + 128, get_local_size(0), 0);
    wait_group_events(1, &second);
    dst[get_global_id(0)] = tile[get_local_id(0)];
}

#ifdef CPU
__attribute__((reqd_work_group_size(1, 1, 1)))
#endif
__kernel void alone_on_a_cpu(__global const int *src, __global int *dst)
{
    __local int a[32], b[32], own[64];
    own[get_local_id(0)] = src[get_global_id(0)];
    event_t first = async_work_group_copy(a, src, 32, 0);
    wait_group_events(1, &first); // expect: here relying on the wait as a barrier
    int neighbour = own[0];
    event_t second = async_work_group_copy(b, src + 128, 32, 0);
    wait_group_events(1, &second);
    dst[get_global_id(0)] = a[0] + b[0] + neighbour;
}
