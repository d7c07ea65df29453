// Conditions that mention an id, but that a whole group shares.
// expect: clean
#define FENCE CLK_LOCAL_MEM_FENCE

__kernel void by_group(__global int *data, int n)
{
    if (get_global_id(0) - get_local_id(0) >= n)
        return;
    if (data[get_group_id(0)] & 1)
        barrier(FENCE);
}

__kernel void rounded_bounds(__global int *data, int n)
{
    int l = get_local_id(0), size = get_local_size(0);
    for (int i = l; i < (n + size - 1) / size * size; i += size)
        barrier(FENCE);
    for (int i = l; i < n - n % size; i += size)
        barrier(FENCE);
    for (int i = l; i < 1024; i += size)
        barrier(FENCE);
    if (get_global_id(0) < get_global_size(0))
        barrier(FENCE);
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void row_each(__global int *data, int n)
{
    int row = get_global_id(0) / 64;
    if (row >= n || get_global_id(0) >= 4096)
        return;
    for (int i = 0; i < data[row]; i++)
        barrier(FENCE);
}

__kernel void shared_flag(__global int *data)
{
    __local int busy;
    int value = data[get_global_id(0)];
    do {
        barrier(FENCE);
        if (get_local_id(0) == 0)
            busy = 0;
        barrier(FENCE);
        if (value-- > 0)
            busy = 1;
        barrier(FENCE);
    } while (busy);
}

__kernel void return_after_last_barrier(__global int *data, int n)
{
    __local int tile[48];
    if (get_local_id(0) < 48) {
        tile[get_local_id(0)] = n;
        barrier(FENCE);
    }
    if (get_global_id(0) >= n)
        return;
    data[get_global_id(0)] = tile[0];
}

__kernel void silenced(__global int *data, int n)
{
    if (get_global_id(0) < n)
        barrier(FENCE); // NOLINT(divergent-barrier)
}

// No id decides either test.
__kernel void until_told(volatile __global int *stay)
{
    bool runs = get_global_id(0) >= 0;
    while (runs) {
        barrier(CLK_GLOBAL_MEM_FENCE); // expect: here possible, but not certain
        if (*stay == 0)
            return;
    }
}

// Nothing tells the groups of a row apart, so there is one, and `width` is its size.
__kernel void one_group_a_row(__global int *data, __local int *part, int width, int height)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    int l = get_local_id(0);
    if (place.x >= width || place.y >= height)
        return;
    part[l] = data[place.y * 64 + l];
    barrier(CLK_LOCAL_MEM_FENCE); // expect: here possible, but not certain
    data[place.y * 64 + l] = part[l ^ 1];
}

__kernel void bound_read_atomically(__global int *count, __local int *own)
{
    int rounds = atomic_add(count, 0);
    for (int i = 0; i < rounds; i++) {
        own[get_local_id(0)] = i;
        barrier(CLK_GLOBAL_MEM_FENCE); // expect: here possible, but not certain
    }
}
