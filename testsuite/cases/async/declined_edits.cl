// Merges that are legal, and cannot be written.
// flags: --disable fuse-copies,insert-waits -DCOUNT=(2+1) --choose merge-events@15:5=off
// expect: unchanged
#define FINISH_COUNTED(e) wait_group_events(COUNT * 0 + 2, e)
#define FETCH async_work_group_copy(tile + 32, src, 8, 0)
#define FETCH_COUNTED(e) e = async_work_group_copy(tile + 32, src + COUNT, 8, 0)

__kernel void switched_off(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    event_t b = async_work_group_copy(tile + 32, src, 8, 0);
    n++;
    n++;
    wait_group_events(1, &a); // expect: here it is switched off
    wait_group_events(1, &b);
}

__kernel void hint_in_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    _Pragma("unroll")
    for (int r = 0; r < 4; r++) { // expect: here between a loop and its hint
        event_t e = async_work_group_copy(tile + r * 8, src, 8, 0);
        wait_group_events(1, &e);
    }
}

__kernel void protected_wait(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    event_t b = async_work_group_copy(tile + 32, src, 8, 0);
    // clrewrite off
    wait_group_events(1, &a); // expect: here 'clrewrite off' region
    // clrewrite on
    wait_group_events(1, &b);
}

__kernel void count_from_host(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[2]; // expect: here a macro that may change writes it
    e[0] = async_work_group_copy(tile, src, 8, 0);
    e[1] = async_work_group_copy(tile + 32, src, 8, 0);
    FINISH_COUNTED(e);
}

__kernel void copy_from_host(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[2]; // expect: here a macro that may change writes it
    e[0] = async_work_group_copy(tile, src, 8, 0);
    FETCH_COUNTED(e[1]);
    wait_group_events(2, e);
}

__kernel void directive_in_wait(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[2]; // expect: here it holds a directive
    e[0] = async_work_group_copy(tile, src, 8, 0);
    e[1] = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(2,
#define WAITED
        e);
}

__kernel void declared_with_macro(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t a = async_work_group_copy(tile, src, 8, 0);
    event_t b = FETCH;
    wait_group_events(1, &a); // expect: here a macro writes its copy
    wait_group_events(1, &b);
}

__kernel void index_in_row(__global int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t e[2]; // expect: here not merged
    int used = 0;
    (e + 0)[used++] = async_work_group_copy(tile, src, 8, 0);
    (e + 0)[used++] = async_work_group_copy(tile + 32, src, 8, 0);
    wait_group_events(used, e);
}
