// An inclusive prefix sum within each group.
__kernel void scan(__global const int *in, __global int *out, __global int *totals)
{
    __local int sums[256];
    int l = get_local_id(0), size = get_local_size(0);
    sums[l] = in[get_global_id(0)];
    for (int reach = 1; reach < size; reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = l >= reach ? sums[l - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[l] += before;
    }
    out[get_global_id(0)] = sums[l];
    if (l == size - 1)
        totals[get_group_id(0)] = sums[l];
}
