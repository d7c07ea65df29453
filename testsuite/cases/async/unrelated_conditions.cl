// Conditions that the analysis cannot see through do not hide these faults.

__kernel void other_floats(__global const int *src, __global int *dst, float x, float y)
{
    __local int tile[64];
    event_t ready;
    if (x > 0.5f)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (y > 0.5f)
        wait_group_events(1, &ready); // expect: finding stale-event here
}

__kernel void other_bits(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (n & 4)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (n & 8)
        wait_group_events(1, &ready); // expect: finding stale-event here
}

__kernel void wider_mask(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (n & 1)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (n & 3)
        wait_group_events(1, &ready); // expect: finding stale-event here
}

__kernel void one_operand(__global const int *src, __global int *dst, int n, int m)
{
    __local int tile[64];
    event_t ready;
    if (min(n, m) > 0)
        ready = async_work_group_copy(tile, src, 64, 0);
    if (n > 0)
        wait_group_events(1, &ready); // expect: finding stale-event here
}

__kernel void one_test_is_enough(__global const int *src, __global int *dst, float x)
{
    __local int a[64], b[64];
    if (x > 0.5f) {
        event_t ready = async_work_group_copy(a, src, 64, 0);
        wait_group_events(1, &ready);
    }
    if (x > 0.25f) {
        async_work_group_copy(b, src, 64, 0);
        dst[get_global_id(0)] = b[0]; // expect: finding missing-wait here
    }
}

__kernel void tail_after_a_loop(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    if (n <= 0)
        return;
    for (int i = 0; i < n / 64; i++) {
        if (i + 1 < n / 64) {
            event_t ready = async_work_group_copy(tile, src + i * 64, 64, 0);
            wait_group_events(1, &ready);
        }
    }
    if (n % 64) {
        async_work_group_copy(tile, src, n % 64, 0);
        dst[get_global_id(0)] = tile[0]; // expect: finding missing-wait here
    }
}
