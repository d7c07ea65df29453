__kernel void scan(__global const int *in, __global int *out, __global int *totals)
{
    __local int sums[256];
    int l = get_local_id(0), size = get_local_size(0), mine = 0;
    sums[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i <= l; i++)
        mine += sums[i];
    out[get_global_id(0)] = mine;
    if (l + 1 == size)
        totals[get_group_id(0)] = mine;
}
