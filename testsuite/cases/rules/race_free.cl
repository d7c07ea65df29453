// Shared local memory with no race, in the groups that each kernel was written for.
// expect: clean
#define FENCE CLK_LOCAL_MEM_FENCE

__kernel void tree_sum(__global int *data, __local int *part)
{
    uint l = get_local_id(0);
    part[l] = data[get_global_id(0)];
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(FENCE);
        if (l < step)
            part[l] += part[l + step];
    }
    if (l == 0)
        data[get_group_id(0)] = part[0];
}

// These would clash in a larger group, or a higher one.
__kernel void for_48(__global int *data, __local int *columns)
{
    int l = get_local_id(0);
    for (int row = 0; row < 4; row++)
        columns[row * 48 + l] = data[4 * get_global_id(0) + row];
    data[get_global_id(0)] = columns[(data[l] & 3) * 48 + l];
}

__kernel void for_6_by_6(__global int *data)
{
    __local int patch[6 * 6 + 28];
    int place = get_local_id(1) * 6 + get_local_id(0);
    patch[place] = data[get_global_id(1) * 100 + get_global_id(0)];
    patch[place] *= 2;
    barrier(FENCE);
    data[place] = patch[35 - place];
}

__kernel void for_one_row(__global int *data, int width)
{
    __local int tile[64];
    int y = get_group_id(1) * get_local_size(1) + get_local_id(1);
    tile[get_local_id(0)] = data[y * width + get_global_id(0)];
    barrier(FENCE);
    data[y * width + get_global_id(0)] = tile[63 - get_local_id(0)];
}

__kernel void for_one_item(__global int *data)
{
    __local int last;
    last = data[0];
    last += data[1];
    data[2] = last;
}

__kernel void scratch_of_a_lone_item(__global int *data)
{
    __local int scratch[2];
    scratch[0] = data[get_global_id(0)]; // expect: here possible, but not certain
    data[get_global_id(0)] = scratch[0];
}

__kernel void same_value(__global int *data, __constant int *table)
{
    __local int first, copy[16];
    first = data[get_group_id(0)];
    for (int i = 0; i < 16; i++)
        copy[i] = table[i];
    data[get_global_id(0)] = first + copy[get_local_id(0) % 16] + copy[data[get_global_id(0)] & 15];
}

__kernel void double_buffer(__global int *data, int n, int pick)
{
    __local int tiles[2][64];
    int l = get_local_id(0), sum = 0;
    for (int i = -1; i < n; i++) {
        tiles[(i + 1) & 1][l] = data[(i + 1) * 64 + l];
        if (i >= 0)
            sum += tiles[i & 1][63 - l] + tiles[i & 1][pick];
        barrier(FENCE);
    }
    data[l] = sum;
}

__kernel void exclusive_conditions(__global int *data, __local int *tile, int mode, int n)
{
    int l = get_local_id(0);
    tile[l] = 0;
    barrier(FENCE);
    if (mode == 1)
        tile[l] = l;
    if (mode == 2)
        data[l] = tile[l ^ 1];
    barrier(FENCE);
    if (l < n)
        tile[l] = 1;
    else
        tile[l] = 2;
    if (n > 1)
        barrier(FENCE);
    data[l] += tile[0];
}

__kernel void permuted(__global int *data, __global const int *order, __local int *tile)
{
    int l = get_local_id(0);
    tile[order[l]] = data[l];
    tile[order[l]] += data[l + 1];
    barrier(FENCE);
    data[l] = tile[l];
}

__kernel void one_winner(__global int *data, int key)
{
    __local int found;
    if (data[get_global_id(0)] == key)
        found = get_local_id(0); // expect: here possible, but not certain
    barrier(FENCE);
    data[get_group_id(0)] = found;
}

__kernel void atomics(__global float *data)
{
    __local uint total, count;
    __local float queue[256];
    if (get_local_id(0) == 0)
        total = count = 0;
    barrier(FENCE);
    queue[atomic_inc(&count)] = data[get_global_id(0)];
    uint old;
    do
        old = total;
    while (atomic_cmpxchg(&total, old, as_uint(as_float(old) + data[get_global_id(0)])) != old);
}

__kernel void lanes_and_members(__global float *data)
{
    __local float2 pairs[32];
    int l = get_local_id(0);
    if (l & 1)
        pairs[l / 2].x = data[l];
    else
        pairs[l / 2].y = data[l];
}

__kernel void silenced_at_the_store(__global int *data, __local int *tile)
{
    tile[get_local_id(0)] = data[get_global_id(0)]; // NOLINT(local-race)
    data[get_global_id(0)] = tile[0];
}

// Each of these would clash for some value of its argument.
__kernel void halves_of_a_pool(__global float4 *data, __local uchar *pool, int second)
{
    int l = get_local_id(0);
    __local float4 *a = (__local float4 *)pool, *b = (__local float4 *)(pool + second);
    a[l] = data[l];
    b[l] = data[l + 1];
    barrier(FENCE);
    data[l] = a[l ^ 1] + b[l ^ 2];
}

__kernel void rotated(__global int *data, __local int *ring, int mask)
{
    int l = get_local_id(0);
    ring[(l + 1) & mask] = data[l];
    barrier(FENCE);
    data[l] = ring[l];
}

__kernel void few_channels(__global int *data, __local int *pixels, int channels)
{
    int l = get_local_id(0);
    pixels[3 * l] = data[l];
    pixels[3 * l + channels - 1] = data[l + 1];
    barrier(FENCE);
    data[l] = pixels[l];
}

// Row and column k are read by all, and stored to only if a distance is negative.
__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void shortest_paths(__global int *distances)
{
    __local int d[8][8];
    int x = get_local_id(0), y = get_local_id(1);
    d[y][x] = distances[8 * y + x];
    for (int k = 0; k < 8; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (d[y][k] + d[k][x] < d[y][x])
            d[y][x] = d[y][k] + d[k][x];
    }
    distances[8 * y + x] = d[y][x];
}
