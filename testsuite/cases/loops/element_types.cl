// The element is data in the plan.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    float x, y;
    int tag;
} Point;

__kernel void doubles(__global const double *in, __global double *out, int n, int m)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here loop widened: 1 stream read, 1 written
        out[i] = in[i] - 0.5;
}

__kernel void pixels(__global const uchar4 *in, __global uchar4 *out, int n, int m)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here loop widened: 1 stream read, 1 written
        out[i] = in[i].zyxw;
}

__kernel void pairs(__global const float2 *in, __global float2 *out, int n, int m)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here loop widened: 1 stream read, 1 written
        out[i] = (float2)(in[i].y, -in[i].x);
}

__kernel void fields(__global const Point *in, __global Point *out, int n, int m)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) { // expect: here loop widened: 1 stream read, 1 written
        out[i].x = in[i].y;
        out[i].y = in[i].x;
        out[i].tag = in[i].tag ^ m;
    }
}
