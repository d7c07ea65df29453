// Counts, offsets and strides that pass the end of an array.
// cannot run: every kernel overruns an array
__kernel void by_offset(__global const int *src, __global int *dst, int n)
{
    __local int tile[4][8];
    for (int y = 0; y <= 4; y++) {
        event_t row = async_work_group_copy(tile[y], src, 8, 0); // expect: finding copy-overrun here
        wait_group_events(1, &row);
    }
}

__kernel void as_source(__global float4 *dst)
{
    __local float tile[32];
    event_t sent = async_work_group_copy(dst, (__local float4 *)tile, 32, 0); // expect: finding copy-overrun here
    wait_group_events(1, &sent);
}

__kernel void by_pitch(__global const int *src, __global int *dst, int n)
{
    __local int tile[64];
    event_t block = async_work_group_copy_2D2D(tile, 0, src, 0, 4, 8, 8, n, 9, 0); // expect: finding copy-overrun here
    wait_group_events(1, &block);
}
