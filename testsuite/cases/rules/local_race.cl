// Two work-items touch one element of local memory between the same two fences.
#define FENCE CLK_LOCAL_MEM_FENCE

// expect: warning work-item 0 reads 'tile[1]' and work-item 1 stores to it
// expect: warning fix: insert 'barrier(CLK_LOCAL_MEM_FENCE);' here
__kernel void no_barrier(__global int *data)
{
    __local int tile[64];
    int l = get_local_id(0);
    tile[l] = data[get_global_id(0)];
    data[get_global_id(0)] = l < 63 ? tile[l + 1] : 0; // expect: finding local-race here
}

// expect: warning fix: add CLK_LOCAL_MEM_FENCE
__kernel void wrong_fence(__global int *data, __local int *tile)
{
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)]; // expect: finding local-race here
}

// expect: warning in a group of 16 x 16
__kernel void reloaded_early(__global const float *a, __global float *out, int n)
{
    __local float tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        tile[y][x] = a[get_global_id(1) * n + start + x];
        barrier(FENCE);
        for (int k = 0; k < 16; k++)
            sum += tile[y][k]; // expect: finding local-race here
    }
    out[get_global_id(1) * n + get_global_id(0)] = sum;
}

void add_step(volatile __local int *part, uint l, uint step)
{
    if (l < step)
        part[l] += part[l + step]; // expect: finding local-race here
}

__kernel void lockstep(__global int *data, volatile __local int *part)
{
    uint l = get_local_id(0);
    part[l] = data[get_global_id(0)];
    barrier(FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
        add_step(part, l, step);
        if (step > 32)
            barrier(FENCE);
    }
    data[get_group_id(0)] = part[0];
}

__kernel void counted_before_cleared(__global const uchar *in, __global int *out)
{
    __local int bins[256];
    for (int b = get_local_id(0); b < 256; b += get_local_size(0))
        bins[b] = 0;
    atomic_inc(&bins[in[get_global_id(0)]]); // expect: finding local-race here
}

__kernel void pitch_from_host(__global float *data, __local float *tile, int pitch)
{
    int x = get_local_id(0), y = get_local_id(1);
    tile[y * pitch + x] = data[y * 64 + x];
    data[y * 64 + x] = tile[x * pitch + y]; // expect: finding local-race here
}

__kernel void window(__global float *data, __local float *tile, int radius)
{
    int l = get_local_id(0);
    float sum = 0;
    tile[radius + l] = data[get_global_id(0)];
    for (int i = -radius; i <= radius; i++)
        sum += tile[radius + l + i]; // expect: finding local-race here
    data[get_global_id(0)] = sum;
}

__kernel void sum_without_atomics(__global int *data)
{
    __local int total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(FENCE);
    total += data[get_global_id(0)]; // expect: finding local-race here
}

__kernel void in_later_groups(__global int *data, __local int *tile)
{
    tile[get_local_id(0)] = data[get_global_id(0)];
    if (get_group_id(0) > 0)
        data[get_global_id(0)] = tile[0]; // expect: finding local-race here
}

__kernel void from_the_first_item(__global int *data, __local int *header)
{
    if (get_local_id(0) == 0)
        header[0] = data[get_group_id(0)];
    data[get_global_id(0)] = header[0]; // expect: finding local-race here
}

__kernel void histogram(__global const uchar *in, __global int *out, int n)
{
    __local int plain[256], atomic[256];
    int l = get_local_id(0), g = get_global_id(0), value = g < n ? in[g] : 0;
    plain[l] = atomic[l] = 0;
    barrier(FENCE);
    plain[value]++; // expect: finding local-race here
    atomic_inc(&atomic[value]);
    out[l] = atomic[l]; // expect: finding local-race here
}

// expect: warning in a group of 256 with 'size' = 512
__kernel void scan_of_segments(__global uint *data, __local uint *sums, uint size)
{
    uint l = get_local_id(0), place = 2 * l - (l & (size - 1)) + size;
    sums[place - size] = 0;
    sums[place] = data[get_global_id(0)];
    for (uint step = 1; step < size; step *= 2) {
        barrier(FENCE);
        uint sum = sums[place] + sums[place - step];
        sums[place] = sum; // expect: finding local-race here
    }
    data[get_global_id(0)] = sums[place];
}

// An exchange in global memory is no lock on the counter.
__kernel void after_an_exchange(__global int *seen, __global int *out)
{
    __local int count;
    if (get_local_id(0) == 0)
        count = 0;
    if (atomic_xchg(&seen[get_global_id(0)], 1) == 0)
        out[atomic_inc(&count)] = 1; // expect: finding local-race here
}
