// What --explain says about speed. None of it is a finding.
// flags: --disable all
// expect: clean
typedef struct {
    float x, y, z, mass;
} Body;

__kernel void swapped(__global float *image, int n)
{
    image[get_global_id(0) * n + get_global_id(1)] = 0; // expect: here 4 * n bytes apart; swap dimensions
}

__kernel void rows(__global const float *in, __global float *out)
{
    float sum = 0;
    for (int i = 0; i < 100; i++)
        sum += in[get_global_id(0) * 100 + i]; // expect: here 400 bytes apart; transpose
    out[get_global_id(0)] = sum;
}

__kernel void masses(__global Body *bodies, __global const int *order, __global const float *gain)
{
    size_t g = get_global_id(0);
    float factor = gain[order[g]]; // expect: here places that their data choose
    bodies[g].mass *= factor; // expect: here 16 bytes apart; split the struct
}

__kernel void transpose(__global const float *in, __global float *out, int n)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x]; // expect: here pass tiles through local memory
}

// expect: remark global accesses 2 (scattered 0); local accesses 4 (in conflict 1)
__kernel void banks(__global float *data)
{
    __local float tight[32][32], padded[32][33];
    int x = get_local_id(0), y = get_local_id(1);
    tight[y][x] = padded[y][x] = data[y * 32 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    float value = tight[x][y]; // expect: here 32-way bank conflict
    data[y * 32 + x] = value + padded[x][y];
}

// expect: remark double literals in float code 2
__kernel void literals(__global float *data, __global double *exact)
{
    float value = 0.1;
    value += data[0] * 0.3; // expect: here give it the suffix 'f'
    value *= 1.0 / 3; // expect: here give it the suffix 'f'
    data[0] = value > 0.5 ? value * 0.1f : 0;
    exact[0] *= 0.3;
}
