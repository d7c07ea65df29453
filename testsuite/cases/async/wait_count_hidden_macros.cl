// Each count is wrong only as rewritten, and the macro that makes it right is not in sight.
// flags: --disable merge-events,fuse-copies
// expect: lacks wait_group_events(2,
// expect: occurs 7 wait_group_events(1,
#ifndef NROWS
#define NROWS 2
#endif
enum { ROWS = NROWS };
__constant int HEIGHT = NROWS;
#if NROWS > 2
#define HAS_MORE 1
#else
#define HAS_MORE 0
#endif

int row_count(void)
{
#if NROWS > 2
    return 4;
#else
    return 2;
#endif
}

__kernel void enumerator(__global const int *src, __global int *dst)
{
    __local int tile[4][32];
    event_t rows[4];
    for (int y = 0; y < ROWS; y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
    dst[get_global_id(0)] = tile[ROWS - 1][get_local_id(0)];
}

__kernel void constant_variable(__global const int *src, __global int *dst)
{
    __local int tile[4][32];
    event_t rows[4];
    for (int y = 0; y < HEIGHT; y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
    dst[get_global_id(0)] = tile[HEIGHT - 1][get_local_id(0)];
}

__kernel void flag(__global const int *src, __global int *dst)
{
    __local int tile[4][32];
    event_t rows[4];
    for (int y = 0; y < 2 + 2 * HAS_MORE; y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
    dst[get_global_id(0)] = tile[2 + 2 * HAS_MORE - 1][get_local_id(0)];
}

__kernel void helper(__global const int *src, __global int *dst)
{
    __local int tile[4][32];
    event_t rows[4];
    for (int y = 0; y < row_count(); y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
    dst[get_global_id(0)] = tile[row_count() - 1][get_local_id(0)];
}

typedef int Column[NROWS];
__kernel void measured(__global const int *src, __global int *dst)
{
    __local int tile[4][32];
    event_t rows[4];
    for (int y = 0; y < sizeof(Column) / sizeof(int); y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
    dst[get_global_id(0)] = tile[sizeof(Column) / sizeof(int) - 1][get_local_id(0)];
}

__kernel void split_statement(__global const int *src, __global int *dst)
{
    __local int tile[4][32];
    event_t rows[4];
    const int height =
#if NROWS > 2
        4;
#else
        2;
#endif
    for (int y = 0; y < height; y++)
        rows[y] = async_work_group_copy(tile[y], src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
    dst[get_global_id(0)] = tile[height - 1][get_local_id(0)];
}

void fetch(__local int *tile, __global const int *src, int height)
{
    event_t rows[4];
    for (int y = 0; y < height; y++)
        rows[y] = async_work_group_copy(tile + y * 32, src + y * 64, 32, 0);
    wait_group_events(4, rows); // expect: finding wait-count here
}

__kernel void caller(__global const int *src, __global int *dst)
{
    __local int tile[128];
#if NROWS > 2
    fetch(tile, src, 4);
#else
    fetch(tile, src, 2);
#endif
    dst[get_global_id(0)] = tile[NROWS * 32 - 1];
}
