// The tile is read while its copy is in flight.
__kernel void reverse(__global const int *in, __global int *out)
{
    __local int tile[8];
    size_t me = get_local_id(0);
    event_t ready = async_work_group_copy(tile, in, 8, 0);
    out[me] = tile[7 - me];
}
