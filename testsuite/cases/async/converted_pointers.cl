// The overload that is chosen gives the element's size, and the pointers as written do not.
// expect: clean
__kernel void array_of_arrays(__global const uchar *src, __global uchar *dst, int n)
{
    __local uchar tile[16][32];
    event_t ready = async_work_group_copy(tile, src, 512, 0); // expect: here converted to another
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = tile[n][get_local_id(0)];
}

__kernel void untyped(__global const ushort *src, __global ushort *dst, int n)
{
    __local ushort tile[512];
    __local void *to = tile;
    event_t ready = async_work_group_copy(to, src, 512, 0); // expect: here converted to another
    wait_group_events(1, &ready);
    dst[get_global_id(0)] = tile[n * 32 + get_local_id(0)];
}

__kernel void untyped_rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[16][8];
    event_t rows = 0;
    for (int y = 0; y < 16; y++) // expect: here converted to another
        rows = async_work_group_copy(tile[y], (__global const void *)(src + y * 32), 8, rows);
    wait_group_events(1, &rows);
    dst[get_global_id(0)] = tile[n][get_local_id(0) % 8];
}

__kernel void addresses_of_rows(__global const int *src, __global int *dst, int n)
{
    __local int tile[16][8];
    event_t rows = 0;
    for (int y = 0; y < 16; y++) // expect: here converted to another
        rows = async_work_group_copy(&tile[y], src + y * 32, 8, rows);
    wait_group_events(1, &rows);
    dst[get_global_id(0)] = tile[n][get_local_id(0) % 8];
}

__kernel void constant_destination(__global const int *src, __global int *dst, int n)
{
    __local int tile[128];
    const __local int *view = tile;
    event_t rows = 0;
    for (int y = 0; y < 16; y++) // expect: here converted to another
        rows = async_work_group_copy(view + y * 8, src + y * 32, 8, rows);
    wait_group_events(1, &rows);
    dst[get_global_id(0)] = view[n * 8 + get_local_id(0) % 8];
}
