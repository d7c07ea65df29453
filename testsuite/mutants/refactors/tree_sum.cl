__kernel void tree_sum(__global const uint *in, __global uint *out, __local uint *part, uint n)
{
    uint l = get_local_id(0), g = get_global_id(0);
    part[l] = g < n ? in[g] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = 1; s < get_local_size(0); s *= 2) {
        if (l % (2 * s) == 0)
            part[l] += part[l + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        out[get_group_id(0)] = part[0];
}
