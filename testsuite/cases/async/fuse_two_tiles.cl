// Two copies in each iteration, one of them strided, under a bounds test.
// flags: -DTYPE=int
// expect: remark fused
// expect: waits <= 0.13
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local TYPE a[4][8], b[4][8];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    for (int y = 0; y < 4; y++) {
        if (y < n) {
            event_t across = async_work_group_copy(a[y], (__global const TYPE *)src + y * 64 + base, 8, 0);
            wait_group_events(1, &across);
            event_t down = async_work_group_strided_copy(b[y], (__global const TYPE *)src + y, 8, 64, 0);
            wait_group_events(1, &down);
        }
    }
    dst[base + me] = me / 8 < n ? a[me / 8][me % 8] * b[me / 8][7 - me % 8] : 1;
}
