// Each copy has one reason to keep its elements.
// flags: --disable merge-events,insert-waits -DFETCH(to)=async_work_group_copy(to,src,512,0)
// expect: unchanged
#define FETCH_AND_COUNT(e) e = async_work_group_copy(tile, src, 512, 0); n++
#define FETCH_ALL(e) e = async_work_group_copy(tile, src, sizeof(tile), 0)

__kernel void two_in_one(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e = async_work_group_copy(tile, src, 256, async_work_group_copy(tile + 256, src, 256, 0)); // expect: here part of a larger statement
    wait_group_events(1, &e);
}

__kernel void in_condition(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e;
    if (e = async_work_group_copy(tile, src, 512, 0), n) // expect: here not widened: it is part of a larger statement
        n++;
    wait_group_events(1, &e);
}

__kernel void in_header(__global uchar *src, int n)
{
    __local uchar tile[512];
    for (event_t e = async_work_group_copy(tile, src, 512, 0);;) { // expect: here part of a macro or of a larger statement
        wait_group_events(1, &e);
        break;
    }
}

__kernel void in_macro(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e;
    FETCH_AND_COUNT(e); // expect: here it is part of a larger statement
    wait_group_events(1, &e);
}

__kernel void with_directive(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e = async_work_group_copy(tile, src, // expect: here holds a directive
#ifdef HALF
        256,
#else
        512,
#endif
        0);
    wait_group_events(1, &e);
}

__kernel void macro_from_host(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e = FETCH(tile); // expect: here a macro that may change writes it
    wait_group_events(1, &e);
}

__kernel void counter(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e = async_work_group_copy(tile + __COUNTER__, src, 500, 0); // expect: here it uses __COUNTER__
    wait_group_events(1, &e);
}

__kernel void unspellable(__global uchar *src, int n)
{
    __local uchar tile[512];
    event_t e;
    FETCH_ALL(e); // expect: here cannot be spelled out
    wait_group_events(1, &e);
}

__kernel void protected_copy(__global uchar *src, int n)
{
    __local uchar tile[512];
    // clrewrite off
    event_t e = async_work_group_copy(tile, src, 512, 0); // expect: here 'clrewrite off' region
    // clrewrite on
    wait_group_events(1, &e);
}

// expect: remark not widened: it is in an included file
__kernel void included(__global uchar *src, int n)
{
    __local uchar tile[512];
#include "copy.clh"
}

__kernel void variable_and_macro(__global uchar *src, int n)
{
    __local uchar tile[64]; // too small, which would be the next reason
#define n (n + 1)
    event_t e = async_work_group_copy(tile, src + n, 64, 0); // expect: here both a variable and a macro
    wait_group_events(1, &e);
#undef n
}
