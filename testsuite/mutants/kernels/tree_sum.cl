// A sum by halving, which needs groups of a power of two.
__kernel void tree_sum(__global const uint *in, __global uint *out, __local uint *part, uint n)
{
    uint l = get_local_id(0), g = get_global_id(0);
    part[l] = g < n ? in[g] : 0;
    for (uint s = get_local_size(0) / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s)
            part[l] += part[l + s];
    }
    if (l == 0)
        out[get_group_id(0)] = part[0];
}
