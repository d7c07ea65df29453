// The ways in which work-items come to disagree.
// expect: unchanged
void fetch(__local int *to, __global const int *from)
{
    event_t ready = async_work_group_copy(to, from, 32, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

__kernel void in_a_helper(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    if (get_local_id(0) == 0)
        fetch(tile, src);
}

__kernel void by_argument(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t mine = get_global_id(0) * 2;
    event_t ready = async_work_group_copy(tile, src + mine, 32, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

__kernel void by_iterations(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    for (int i = 0; i < n; i++) {
        event_t ready = async_work_group_copy(tile, src, 32, 0); // expect: finding divergent-async here
        wait_group_events(1, &ready);
        if (tile[get_local_id(0)] == i)
            break;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void by_a_flag(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    bool waits = true;
    event_t ready = async_work_group_copy(tile, src, 32, 0);
    if (get_local_id(0) > 3)
        waits = false;
    if (waits)
        wait_group_events(1, &ready); // expect: finding divergent-async here
}

__kernel void by_warp(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    if (get_local_id(0) / 32 == 0) {
        event_t ready = async_work_group_copy(tile, src, 32, 0); // expect: finding divergent-async here
        wait_group_events(1, &ready);
    }
}
