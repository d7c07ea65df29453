// Barriers that only some work-items of a group reach.
#define FENCE CLK_LOCAL_MEM_FENCE

// expect: warning this differs between work-items
__kernel void after_return(__global int *data, int n)
{
    if (get_global_id(0) >= n)
        return;
    barrier(FENCE); // expect: finding divergent-barrier here
}

__kernel void after_constant_bound(__global int *data)
{
    if (get_global_id(0) >= 1000)
        return;
    barrier(FENCE); // expect: finding divergent-barrier here
}

__kernel void until_converged(__global int *data, int n)
{
    int value = data[get_global_id(0)];
    for (int i = 0; i < n; i++) {
        value /= 4;
        if (value < 10)
            break;
        barrier(FENCE); // expect: finding divergent-barrier here
    }
}

void meet(void)
{
    barrier(FENCE); // expect: finding divergent-barrier here
}

// expect: warning work-item 0 reaches this barrier without work-item 255
__kernel void in_helper(__global int *data)
{
    if (get_local_id(0) < 32)
        meet();
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void uneven_loop(__global int *data)
{
    for (int i = get_local_id(0); i < 100; i += 64)
        barrier(FENCE); // expect: finding divergent-barrier here
}

__kernel void one_in_each_arm(__global int *data)
{
    if (get_local_id(0) & 1)
        barrier(FENCE);
    else
        barrier(FENCE); // expect: finding divergent-barrier here
}

__kernel void place_in_a_vector(__global int *data, __local int *part, int width, int height)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    if (place.x >= width || place.y >= height)
        return;
    part[get_local_id(0)] = data[place.y * width + place.x];
    barrier(CLK_LOCAL_MEM_FENCE); // expect: finding divergent-barrier here
    data[place.y * width + place.x] = part[0];
}
