// Each loop has one reason not to be fused.
// flags: --disable merge-events,insert-waits
// expect: unchanged
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define FINISH(e) n++; wait_group_events(1, &e)
#define ROWS(e) for (int r = 0; r < 4; r++) e = async_work_group_copy(tile + r * 8, src + r * n, 8, e); n++
#define ROW(e, r) e = async_work_group_copy(tile + r * 8, src + r * n, sizeof(tile) / 32, e)
void finish(event_t *e) { wait_group_events(1, e); }

__kernel void halves(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here not fused: not every device can load a half
        e = async_work_group_copy((__local half *)tile + r * 8, (__global half *)src + r * n, 8, e);
    wait_group_events(1, &e);
}

__kernel void argument_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here a copy's argument has a side effect
        e = async_work_group_copy(tile + r * 8, src + n++, 8, e);
    wait_group_events(1, &e);
}

__kernel void event_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[4];
    int used = 0;
    for (int r = 0; r < 4; r++) // expect: here a copy's argument has a side effect
        e[used++] = async_work_group_copy(tile + r * 8, src + r * n, 8, 0);
    wait_group_events(used, e);
}

__kernel void shared_event(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile + 32, src, 8, 0);
    for (int r = 0; r < 4; r++) // expect: here a copy outside the loop shares its event
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    wait_group_events(1, &e);
}

__kernel void moved_event(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0, last;
    for (int r = 0; r < 4; r++) { // expect: here the loop moves its events about
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
        last = e;
    }
    wait_group_events(1, &last);
}

__kernel void wait_in_expression(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here its wait cannot be replaced
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    n++, wait_group_events(1, &e);
}

__kernel void wait_count_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    int count = 1;
    for (int r = 0; r < 4; r++) // expect: here its wait cannot be replaced
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    wait_group_events(count++, &e);
}

__kernel void wait_list_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[4];
    for (int r = 0; r < 4; r++) // expect: here its wait cannot be replaced
        e[r] = async_work_group_copy(tile + r * 8, src + r * n, 8, 0);
    wait_group_events(4, &e[(n++, 0)]);
}

__kernel void wait_in_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here its wait cannot be replaced
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    FINISH(e);
}

__kernel void wait_in_conditional(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here its wait cannot be replaced
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
#ifndef LATER
    wait_group_events(1, &e);
#endif
}

__kernel void waits_for_another(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t other = async_work_group_copy(tile + 32, src, 8, 0);
    for (int r = 0; r < 1; r++) { // expect: here it waits for a copy from outside the loop
        event_t e = async_work_group_copy(tile + r * 8, src, 8, 0);
        wait_group_events(1, &e);
        wait_group_events(1, &other);
    }
}

__kernel void fenced(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here a fence may order its copies
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
    wait_group_events(1, &e);
}

__kernel void waits_twice(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) { // expect: here waited for both within it and after it
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
        event_t own = async_work_group_copy(tile + 32 + r * 8, src, 8, 0);
        wait_group_events(1, &own);
    }
    wait_group_events(1, &e);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void alone(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here its groups have one work-item
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    wait_group_events(1, &e);
}

__kernel void directive_before_late_wait(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here a directive lies between the loop and its wait
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
#define LATE 1
    n++;
    wait_group_events(1, &e);
}

__kernel void directive_before_wait(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here a directive lies between the loop and its wait
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
#define SOON 1
    wait_group_events(1, &e);
}

__kernel void escapes(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here passed to or from another function
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    finish(&e);
}

__kernel void faulty(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here it has a fault that is not repaired
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    dst[0] = tile[0];
    wait_group_events(1, &e);
}

__kernel void divergent_copy(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here work-items disagree on the copy
        e = async_work_group_copy(tile + r * 8, src + get_local_id(0), 8, e);
    wait_group_events(1, &e);
}

__kernel void divergent_wait(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here work-items disagree on the wait
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    if (get_local_id(0))
        wait_group_events(1, &e);
    else
        wait_group_events(1, &e);
}

__kernel void other_configuration(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here another configuration uses its event too
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    wait_group_events(1, &e);
#ifdef MORE
    e = async_work_group_copy(tile, src, 8, 0);
#endif
}

__kernel void inner_wait_count_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    for (int r = 0; r < 4; r++) { // expect: here its wait does something else too
        event_t e = async_work_group_copy(tile + r * 8, src, 8, 0);
        wait_group_events((n++, 1), &e);
    }
}

__kernel void inner_wait_list_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    for (int r = 0; r < 4; r++) { // expect: here its wait does something else too
        event_t e = async_work_group_copy(tile + r * 8, src, 8, 0);
        wait_group_events(1, (n++, &e));
    }
}

__kernel void other_work(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) { // expect: here the loop does other work between its copies
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
        atomic_inc(dst);
    }
    wait_group_events(1, &e);
}

__kernel void header_work(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++, atomic_inc(dst)) // expect: here the loop's header does other work
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    wait_group_events(1, &e);
}

__kernel void loop_in_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    ROWS(e); // expect: here the loop is in a macro
    wait_group_events(1, &e);
}

__kernel void directive_in_loop(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) { // expect: here the loop is in a macro, or holds a directive
#ifdef TRACE
        atomic_inc(dst);
#endif
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    }
    wait_group_events(1, &e);
}

__kernel void protected_loop(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    // clrewrite off
    for (int r = 0; r < 4; r++) // expect: here 'clrewrite off' region
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    // clrewrite on
    wait_group_events(1, &e);
}

__kernel void hidden_hint(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    _Pragma("unroll")
    for (int r = 0; r < 4; r++) // expect: here could be parted from it
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
    wait_group_events(1, &e);
}

__kernel void unspellable(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++) // expect: here cannot be spelled out
        ROW(e, r);
    wait_group_events(1, &e);
}

__kernel void range_of_cases(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    switch (n)
    case 1 ... 3:
        for (int r = 0; r < 4; r++) { // expect: here not fused: it is part of a macro or of a larger statement
            event_t e = async_work_group_copy(tile + r * 8, src + r * n, 8, 0);
            wait_group_events(1, &e);
        }
}

__kernel void never_waited_for(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    if (0)
        for (int r = 0; r < 4; r++) // expect: here nothing waits for its copies
            async_work_group_copy(tile + r * 8, src + r * n, 8, 0);
}

void waits_for_callers(__local int *tile, __global int *src, event_t other)
{
    for (int r = 0; r < 1; r++) { // expect: here it waits for a copy from outside the loop
        event_t e = async_work_group_copy(tile + r * 8, src, 8, 0);
        wait_group_events(1, &e);
        wait_group_events(1, &other);
    }
}

__kernel void other_work_in_header_too(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    for (int r = 0; r < 4; r++, atomic_inc(dst)) { // expect: here other work between its copies
        e = async_work_group_copy(tile + r * 8, src + r * n, 8, e);
        atomic_inc(dst);
    }
    wait_group_events(1, &e);
}
