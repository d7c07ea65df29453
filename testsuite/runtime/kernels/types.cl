// A kernel for each kind of parameter. With WRONG, each gives other results.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#ifndef WRONG
#define WRONG 0
#endif

typedef float4 Colour;
typedef struct {
    uchar shift;
    int count;
    float2 gain;
} Settings;
typedef struct {
    uint first;
    uchar text[8];
} Record;

__kernel void vectors(__global const Colour *in, int2 size, float4 tint, __global float3 *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < size.x && y < size.y)
        out[y * size.x + x] = (in[y * size.x + x] * tint).xyz + (float3)(0, 0, WRONG);
}

__kernel void structs(__global const Record *records, Settings settings, __global double *out)
{
    __global const Record *record = &records[get_global_id(0)];
    double sum = WRONG;
    for (int i = 0; i < settings.count; i++)
        sum += record->text[(record->first + i) % 8] * settings.gain.y + settings.shift;
    out[get_global_id(0)] = sum;
}

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void
shared(__constant short *in, __local short *mirror, __global half *out)
{
    mirror[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore_half((float)(mirror[7 - get_local_id(0)] % 100 + WRONG), get_global_id(0), out);
}

__kernel void images(__read_only image2d_t in, sampler_t sampler, __write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, read_imageui(in, sampler, at + 1) + WRONG);
}

__kernel void gather(__global const int *starts, __global const int *counts,
                     __global const float *values, __global float *out)
{
    size_t row = get_global_id(0);
    float largest = WRONG * 9;
    for (int i = 0; i < counts[row]; i++)
        largest = fmax(largest, values[starts[row] + i]);
    out[row] = largest;
}
