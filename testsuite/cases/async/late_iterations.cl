// The first iterations of each loop are correct.
bool is_due(int iteration)
{
    return iteration < 12;
}

__kernel void one_iteration(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i++) {
        event_t ready = async_work_group_copy(tile, src + i, 32, 0);
        if (i != 7)
            wait_group_events(1, &ready);
        dst[get_global_id(0)] += tile[get_local_id(0)]; // expect: finding missing-wait here
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void periodic(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i++) {
        event_t ready = async_work_group_copy(tile, src + i, 32, 0);
        if (i % 16 != 15)
            wait_group_events(1, &ready);
        dst[get_global_id(0)] += tile[get_local_id(0)]; // expect: finding missing-wait here
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void masked(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i++) {
        event_t ready = async_work_group_copy(tile, src + i, 32, 0);
        if (!(i & 8))
            wait_group_events(1, &ready);
        dst[get_global_id(0)] += tile[get_local_id(0)]; // expect: finding missing-wait here
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void in_steps(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i += 64) {
        event_t ready = async_work_group_copy(tile, src + i, 32, 0);
        if (i != 640)
            wait_group_events(1, &ready);
        dst[get_global_id(0)] += tile[get_local_id(0)]; // expect: finding missing-wait here
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void in_a_helper(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i++) {
        event_t ready = async_work_group_copy(tile, src + i, 32, 0);
        if (is_due(i))
            wait_group_events(1, &ready);
        dst[get_global_id(0)] += tile[get_local_id(0)]; // expect: finding missing-wait here
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void too_late_to_follow(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i++) {
        event_t ready = async_work_group_copy(tile, src + i, 32, 0);
        if (i != 1000) // expect: here the iteration in which this test changes
            wait_group_events(1, &ready);
        dst[get_global_id(0)] += tile[get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
