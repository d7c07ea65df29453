// Each fault is reported, and has one reason not to be repaired.
// flags: --disable merge-events,fuse-copies
// expect: unchanged
#define FILL_AND_SEND(e) tile[get_local_id(0)] = n; e = async_work_group_copy(dst, tile, 8, 0)
#define FETCH_AND_USE async_work_group_copy(tile, src, sizeof(n), 0); dst[0] = tile[0]

event_t fetch_both(__local int *to, __global int *from, event_t *spare)
{
    *spare = async_work_group_copy(to, from, 8, 0); // expect: here not repaired: its event is passed to or from
    return async_work_group_copy(to + 8, from, 8, 0);
}

__kernel void access_in_same_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e;
    FILL_AND_SEND(e); // expect: here the access and the copy are in one statement or macro
    wait_group_events(1, &e);
}

__kernel void copy_in_expression(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    n++, async_work_group_copy(tile, src, 8, 0), dst[0] = tile[0]; // expect: here the copy is part of a larger expression
}

__kernel void unspellable(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    FETCH_AND_USE; // expect: here not repaired: it is part of a macro [
}

__kernel void protected_copy(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    // clrewrite off
    async_work_group_copy(tile, src, 8, 0); // expect: here 'clrewrite off' region
    // clrewrite on
    dst[0] = tile[0];
}

__kernel void wait_in_expression(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile, src, 8, 0); // expect: here one of its waits does something else too
    dst[0] = tile[0];
    n++, wait_group_events(1, &e);
}

__kernel void wait_count_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile, src, 8, 0); // expect: here one of its waits does something else too
    dst[0] = tile[0];
    wait_group_events((n++, 1), &e);
}

__kernel void wait_list_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile, src, 8, 0); // expect: here one of its waits does something else too
    dst[0] = tile[0];
    wait_group_events(1, (n++, &e));
}

__kernel void chain_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = 0;
    async_work_group_copy(tile, src, 8, (n++, e)); // expect: here computed with a side effect
    dst[0] = tile[0];
}

__kernel void copy_in_header(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    for (async_work_group_copy(tile, src, 8, 0); n < 3; n++) // expect: here part of a macro or of a larger statement
        dst[n] = tile[0];
}

__kernel void helper(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t spare;
    fetch_both(tile, src, &spare);
    dst[0] = tile[0];
}

event_t fetch_either(__local int *to, __global int *from, int n)
{
    event_t first = async_work_group_copy(to, from, 8, 0); // expect: here waiting for its result does not cure it
    event_t second = async_work_group_copy(to + 8, from, 8, 0);
    if (n)
        return first;
    return second;
}

__kernel void helper_returns_one_event(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    fetch_either(tile, src, n);
    dst[0] = tile[0] + tile[8];
}

void start(__local int *to, __global int *from, event_t *e)
{
    *e = async_work_group_copy(to, from, 8, 0); // expect: here not repaired: its event is passed to or from
}

void start_and_forget(__local int *to, __global int *from)
{
    event_t e;
    start(to, from, &e);
}

__kernel void event_lost_two_calls_down(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    start_and_forget(tile, src);
    dst[0] = tile[0];
}

#define DECLARE_AND_USE event_t e = async_work_group_copy(tile, src, 8, 0); dst[0] = tile[0]
__kernel void declared_in_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    DECLARE_AND_USE; // expect: here not repaired: it is part of a macro [
}

#define FETCH_AND_DISCARD (void)async_work_group_copy(tile, src, sizeof(n), 0)
__kernel void discarded_in_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    FETCH_AND_DISCARD; // expect: here not repaired: a macro that may change writes it
    dst[0] = tile[0];
}

__kernel void earlier_fast_path(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile, src, 8, 0); // expect: here from an earlier rewrite shares its event
    dst[0] = tile[0];
#if CLREWRITE_ON_GPU
    wait_group_events(1, &e);
#endif
}

__kernel void statement_ends_in_conditional(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e = async_work_group_copy(tile, src, 8, 0); // expect: here the macros of a conditional change within it
    e =
#ifdef WAITS
        async_work_group_copy(tile + 8, src, 8, e);
    wait_group_events(1, &e);
#else
        async_work_group_copy(tile + 8, src, 8, e);
#endif
    dst[0] = tile[0];
}

#define SEND_AND_WAIT(e) e = async_work_group_copy(dst, tile, 8, 0); wait_group_events(1, &e)
__kernel void barrier_in_doubt(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e;
    if (get_local_id(n) == 0) {
        tile[get_local_id(0)] = n;
        {
            SEND_AND_WAIT(e); // expect: here not all work-items may reach the place for a barrier
        }
    }
}
