typedef struct {
    int add;
    float scale;
} Gain;

__kernel void every(__global int *out, __global const int *again, __global const int *absent,
                    __local Gain *shared, Gain gain, short length, __read_only image2d_t picture,
                    sampler_t sampler)
{
    size_t me = get_local_id(0), id = get_global_id(0) - get_global_offset(0);
    shared[me] = gain;
    barrier(CLK_LOCAL_MEM_FENCE);
    int pixel = read_imageui(picture, sampler, (int2)(id, 1)).y;
    out[id] = (again[id] + shared[1 - me].add) * gain.scale + length + pixel + (absent ? 9 : MASK);
}
