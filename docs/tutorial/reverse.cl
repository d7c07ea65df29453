// Reverses each block of 64 numbers. It reads the tile before the copy has finished.
__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void reverse(__global const int *in, __global int *out)
{
    __local int tile[64];
    async_work_group_copy(tile, in + get_group_id(0) * 64, 64, 0);
    out[get_global_id(0)] = tile[63 - get_local_id(0)];
}
