// NOLINT at the copy silences its finding and its repair.
// expect: clean
// expect: unchanged
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    async_work_group_copy(tile, src, 32, 0); // NOLINT(missing-wait)
    dst[get_global_id(0)] = tile[n];
}
