// Each loop is right only while a sum does not wrap, or a pitch is large enough.
// expect: clean
__kernel void k(__global const int *src, __global int *dst, uint rows, uint half_way, int pitch)
{
    __local int a[64], b[64], c[64];
    for (int i = get_local_id(0); i < 64; i += get_local_size(0))
        a[i] = b[i] = c[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint r = 0; r < rows; r++) { // expect: here merged: one wait
        event_t done = async_work_group_copy(a + r * 8, src + r * 20, 8, 0);
        wait_group_events(1, &done);
    }
    for (uint r = 0; r < 4; r++) { // expect: here fused: the group
        if (r % 2 == 0) {
            event_t done = async_work_group_copy(b + r * half_way, src + r * 20, 8, 0);
            wait_group_events(1, &done);
        }
    }
    for (int r = 0; r < 4; r++) { // expect: here fused: the group
        event_t done = async_work_group_copy(c + 28 + r * pitch, src + r * 20, 8, 0);
        wait_group_events(1, &done);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 64; i += get_local_size(0))
        dst[i] = a[i] + 3 * b[i] + 7 * c[i];
}
