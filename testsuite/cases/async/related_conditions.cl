// Each copy and its wait are under conditions that agree, though they are computed apart.
// expect: clean
// expect: lacks clrw_

bool is_wanted(int n, int m)
{
    if (n > m)
        return true;
    return n == 7;
}

int share(__global const int *counts, int n)
{
    int count = counts[get_group_id(0)];
    if (count > n)
        count = n;
    return count;
}

__kernel void least_twice(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (min(n, m) > 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (n < m)
        m += 0;
    if (min(n, m) > 0)
        wait_group_events(1, &ready);
}

__kernel void least_and_operand(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (min(n - m, 64) > 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (m < n)
        wait_group_events(1, &ready);
}

__kernel void clamped(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (clamp(n, 0, 64) != 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (n > 0)
        wait_group_events(1, &ready);
}

__kernel void helper_twice(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (is_wanted(n, m))
        ready = async_work_group_copy(tile, src, 64, 0);
    if (is_wanted(n, m))
        wait_group_events(1, &ready);
}

__kernel void reading_helper_twice(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (share(src, n) > 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (share(src, n) > 0)
        wait_group_events(1, &ready);
}

__kernel void opposite_floats(__global const int *src, __global int *dst, float x)
{
    __local int tile[64];
    event_t ready;
    if (x > 0.5f)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (!(x <= 0.5f))
        wait_group_events(1, &ready); // expect: here may exclude each other
}

__kernel void mirrored_floats(__global const int *src, __global int *dst, float x, float y)
{
    __local int tile[64];
    event_t ready;
    if (x > y)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (y < x)
        wait_group_events(1, &ready); // expect: here may exclude each other
}

__kernel void low_bits(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (n & 1)
        ready = async_work_group_copy(tile, src, 64, 0);
    if ((n & 3) == 1 || (n & 3) == 3)
        wait_group_events(1, &ready);
}

__kernel void high_bits(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if ((n & 12) == 12)
        ready = async_work_group_copy(tile, src, 64, 0);
    if ((n & 4) && (n & 8))
        wait_group_events(1, &ready); // expect: here may exclude each other
}

__kernel void mask_and_remainder(__global const int *src, __global int *dst, uint n)
{
    __local int tile[64];
    event_t ready;
    if (n % 8 == 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if ((n & 7) == 0)
        wait_group_events(1, &ready); // expect: here may exclude each other
}

__kernel void magnitude(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (abs(n) > 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (n != 0)
        wait_group_events(1, &ready); // expect: here may exclude each other
}

__kernel void in_each_iteration(__global const int *src, __global const float *weights, int n)
{
    __local int tile[64];
    for (int i = 0; i < n; i++) {
        event_t ready;
        float weight = weights[i];
        if (weight > 0.0f)
            ready = async_work_group_copy(tile, src + i * 64, 64, 0);
        if (weight <= 0.0f)
            continue;
        wait_group_events(1, &ready);
    }
}
