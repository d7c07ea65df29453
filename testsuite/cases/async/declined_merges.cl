// Each kernel has one reason to keep its waits.
// flags: --disable fuse-copies,insert-waits -DMORE=src[1] -DFINISH(e)=wait_group_events(1,&e)
// expect: unchanged
typedef event_t Pair[2];
#define DECLARE(name) event_t name[2]
#define START(e) e = async_work_group_copy(tile + 32, src, sizeof(n) * 2, 0)

__kernel void other_work(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    wait_group_events(1, &a); // expect: here there is other work before the next wait
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t b = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(1, &b);
}

__kernel void event_reused(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    event_t b = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(1, &a); // expect: here its event is in other use
    a = (event_t)0;
    wait_group_events(1, &b);
}

__kernel void line_number(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src + __COUNTER__, 8, 0);
    wait_group_events(1, &a); // expect: here it uses __COUNTER__
    event_t b = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(1, &b);
}

__kernel void interleaved_with_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    event_t b = async_work_group_copy(tile + 16, src, 8, 0);
    wait_group_events(1, &a); // expect: here it depends on macros that a host may change
    int more = MORE;
    wait_group_events(1, &b);
}

__kernel void macro_from_host(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    FINISH(a); // expect: here a macro from the command line handles its event
    event_t b = async_work_group_copy(tile + 32, src, 8, 0);
    FINISH(b);
}

__kernel void event_picked_at_run_time(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    for (int r = 0; r < 4; r++) { // expect: here do not each make their copies and then wait
        event_t e[2];
        e[r & 1] = async_work_group_copy(tile + r * 8, src, 8, 0);
        wait_group_events(1, &e[r & 1]);
    }
}

__kernel void copies_touch(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    for (int r = 0; r < 4; r++) { // expect: here may touch what another writes
        event_t e = async_work_group_copy(tile + r * 8, src + r * 8, 8, 0);
        e = async_work_group_copy(dst + r * 8, tile + 32 + r * 8, 8, e);
        wait_group_events(1, &e);
    }
}

__kernel void wait_as_barrier(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    tile[get_local_id(0)] = n;
    for (int r = 0; r < 4; r++) { // expect: here may rely on its waits as barriers
        event_t e = async_work_group_copy(dst + r * 8, tile + r * 8, 8, 0);
        wait_group_events(1, &e);
    }
}

__kernel void array_typedef(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    Pair e; // expect: here a typedef declares its array
    e[0] = async_work_group_copy(tile, src, 8, 0);
    e[1] = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(2, e);
}

__kernel void array_from_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    DECLARE(e); // expect: here not merged
    e[0] = async_work_group_copy(tile, src, 8, 0);
    e[1] = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(2, e);
}

__kernel void array_in_conditional(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[2] // expect: here a macro or a conditional declares its event
#ifdef ALIGN
        __attribute__((aligned(16)))
#endif
        ;
    e[0] = async_work_group_copy(tile, src, 8, 0);
    e[1] = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(2, e);
}

__kernel void pointer_effect(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[2]; // expect: here not merged: its event is passed
    int used = 0;
    *(e + used++) = async_work_group_copy(tile, src, 8, 0);
    *(e + used++) = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(used, e);
}

__kernel void unspellable(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t b;
    event_t a = async_work_group_copy(tile, src, 8, 0);
    wait_group_events(1, &a); // expect: here a macro that may change writes it
    START(b);
    wait_group_events(1, &b);
}
