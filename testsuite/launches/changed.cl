// Kernels whose launch may change.
#define AT (get_global_id(2) * 512 + get_global_id(1) * n + get_global_id(0))
#define KERNEL(name, type) __kernel void name(__global const type *in, __global type *out, int n)

uint in_group(uint dimension)
{
    return get_local_id(dimension) + 8 * get_group_id(dimension) + 64 * get_num_groups(dimension);
}

KERNEL(queries, uint)
{
    uint sum = get_work_dim();
    for (uint d = 0; d < 3; d++)
        sum = sum * 31 + in_group(d) + 3 * get_local_size(d) + 5 * get_global_size(d) +
              7 * get_global_offset(d);
    out[AT] = sum;
}

__kernel void stencil(__global const uchar *in, __global uchar *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1), at = get_global_id(2) * 512 + y * n + x;
    if (x < 1 || y < 1 || x >= n - 1)
        return;
    out[at] = (in[at - n] + in[at - 1] + 2 * in[at + 1]) >> SCALE;
}

__kernel void sideways(__global const ushort *in, __global ushort *out, int n)
{
    int at = get_global_id(2) * 2048 + get_global_id(0) * n + get_global_id(1);
    out[at] = in[at] * 3;
}

// Right only if each store is seen by the next load, when the buffers are one.
__kernel void in_place(__global const uint *in, __global uint *out, int n)
{
    int at = get_global_id(2) * 512 + get_global_id(1) * 32 + get_global_id(0);
    for (int k = 0; k < n; k++)
        out[at] += in[at] + k;
}

typedef struct {
    uchar tag;
    ushort __attribute__((packed)) level;
    uchar spare;
} Record;

__kernel void records(__global const Record *in, __global Record *out, int n)
{
    size_t at = AT;
    const int weights[2] = {3, 5};
    switch (in[at].tag & 3) {
    case 0:
        out[at].level = in[at].level * weights[n & 1];
        break;
    default:
        out[at].tag = sizeof at + at;
    }
}

#define SPLAT(v) (uint4)(v > 1 ? v : 2) * (uint)get_global_id(0)

__kernel void splats(__global const uint4 *in, __global uint4 *out, int n)
{
    uint4 sum = in[AT] + (uint4)(n + 1);
    sum ^= SPLAT(n);
    out[AT] = n ? sum : (uint4)(SCALE);
}

// A race, which no update loses while work-items run one at a time.
__kernel void one_flag(__global const uint *in, __global uint *out, int n)
{
    out[0] |= (uint)(AT == 1) << 31;
    for (int k = 0; k < n; k++)
        out[1] ^= AT == 2 ? k * k : 0;
}

__kernel void unnamed(__global const uint *in, __global uint *out, int n)
{
    __private uint *own = (__private uint[]){1, 2};
    own[0] += AT;
    out[AT] = own[0] + get_global_size(n);
}

__kernel void strays(__global const uint *in, __global uint *out, int n)
{
    __global uint *same = (__global uint *)((size_t)in + ((size_t)out - (size_t)in));
    out[AT] = 1;
    same[AT] += 2;
    out[AT] *= 5;
}

uint from_table(void);
__kernel void early(__global const uint *in, __global uint *out, int n)
{
    out[get_global_id(0)] = from_table();
}
__constant uint table[] = {4, 5};
uint from_table(void)
{
    return table[get_global_id(0) & 1];
}

// The driver reads another kernel than the passes do.
__kernel void disguised(__global const uint *in, __global uint *out, int n)
{
#ifndef __SPIR__
    out[AT] = get_local_id(0);
#endif
}
