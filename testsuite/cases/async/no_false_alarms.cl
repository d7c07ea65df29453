// Correct code that a simpler analysis would report.
// expect: clean
__kernel void counter_reused(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    int i, total = 0;
    for (i = get_local_id(0); i < n; i += 32)
        total += src[i];
    for (i = 0; i < 4; i++) {
        event_t ready = async_work_group_copy(tile, src + i * 32, 32, 0);
        wait_group_events(1, &ready);
        if (get_local_id(0) > 20)
            total += tile[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[get_global_id(0)] = total;
}

__kernel void group_base_from_ids(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t first = get_global_id(0) - get_local_id(0), group = get_global_id(0) / get_local_size(0);
    event_t ready = async_work_group_copy(tile, src + first + group + get_global_id(1) * n, 32, 0);
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = tile[3];
}

__kernel void offset_shared_through_local(__global const int *src, __global int *dst, int n)
{
    __local int tile[32], start;
    if (get_local_id(0) == 0)
        start = atomic_add(dst, 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (start < n) {
        event_t ready = async_work_group_copy(tile, src + start, 32, 0);
        wait_group_events(1, &ready);
    }
}

__kernel void source_read_in_flight(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    tile[me] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t sent = async_work_group_copy(dst + base, tile, 32, 0);
    dst[512 + base + me] = tile[31 - me];
    wait_group_events(1, &sent);
}

__kernel void same_flag_in_memory(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    event_t ready;
    if (src[get_group_id(0)] > 0)
        ready = async_work_group_copy(tile, src, 32, 0);
    dst[get_global_id(0)] = n;
    if (src[get_group_id(0)] > 0)
        wait_group_events(1, &ready);
}

__kernel void one_event_listed_twice(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t both[2];
    both[0] = async_work_group_copy(tile, src, 32, 0);
    async_work_group_copy(tile + 32, src, 32, both[0]);
    wait_group_events(1, both);
    dst[get_global_id(0)] = tile[n];
}

__kernel void started_by_an_empty_copy(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][32];
    event_t rows = async_work_group_copy(tile[0], src, 0, 0);
    for (int y = 0; y < n; y++)
        rows = async_work_group_copy(tile[y], src + y * 64, 32, rows);
    wait_group_events(1, &rows);
    dst[get_global_id(0)] = tile[0][0];
}

__kernel void guarded_by_its_count(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][32];
    event_t rows = 0;
    for (int y = 0; y < n; y++)
        rows = async_work_group_copy(tile[y], src + y * 64, 32, rows);
    if (n > 0)
        wait_group_events(1, &rows);
    dst[get_global_id(0)] = tile[0][0];
}

__kernel void long_pipeline(__global const int *src, __global int *dst, int n)
{
    __local int tile[2][32];
    event_t ready = async_work_group_copy(tile[0], src, 32, 0);
    for (int step = 0; step < 100000; step++) {
        wait_group_events(1, &ready);
        ready = async_work_group_copy(tile[(step + 1) & 1], src + step * 32, 32, 0);
        n += tile[step & 1][get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = n;
}

__kernel void halves_of_an_argument(__global const int *src, __global int *dst, __local int *scratch, int n)
{
    size_t me = get_local_id(0), size = get_local_size(0);
    __local int *now = scratch, *next = scratch + size;
    event_t ready = async_work_group_copy(now, src, size, 0);
    while (n-- > 0) {
        wait_group_events(1, &ready);
        ready = async_work_group_copy(next, src + n * size, size, 0);
        dst[me] += now[size - 1 - me] + now[me];
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int *spare = now;
        now = next;
        next = spare;
    }
    wait_group_events(1, &ready);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void alone(__global int *dst)
{
    __local int tile[32];
    for (int i = 0; i < 32; i++)
        tile[i] = i;
    event_t sent = async_work_group_copy(dst + get_global_id(0) * 32, tile, 32, 0);
    wait_group_events(1, &sent);
}

__kernel void other_half_at_an_offset(__global const int *src, __global int *dst, int n, int other)
{
    __local int tile[256];
    event_t ready = async_work_group_copy(tile + other, src, n, 0);
    wait_group_events(1, &ready);
    ready = async_work_group_copy(tile, src + n, n, 0);
    dst[get_global_id(0)] = tile[other + get_local_id(0)];
    wait_group_events(1, &ready);
}

__kernel void clamps_that_fit(__global const int *src, __global int *dst, int n)
{
    __local int tile[70], small[16];
    event_t ready = async_work_group_copy(small, src, min(min(n, 16), 64), 0);
    for (int at = 0; at < 70; at += 32)
        ready = async_work_group_copy(tile + at, src + at, clamp(n - at, 0, 32), ready);
    wait_group_events(1, &ready);
}

__kernel void clamp_out_of_reach(__global const int *src, __global int *dst, int n)
{
    __local int tile[16];
    if (n > 16)
        return;
    event_t ready = async_work_group_copy(tile, src, n < 64 ? n : 64, 0);
    wait_group_events(1, &ready);
}
