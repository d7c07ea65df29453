// Private and local memory that is read before any store.
__kernel void counter(__global int *out)
{
    for (int c; c < 4; c++) // expect: finding uninitialised-read here
        out[c] = 0;
}

// expect: warning the value is used here
__kernel void accumulator(__global const float *in, __global float *out, int n)
{
    float sum;
    if (get_global_id(0) >= n)
        return;
    for (int i = 0; i < n; i++)
        if (in[i] > 0)
            sum += in[i]; // expect: finding uninitialised-read here
    out[get_global_id(0)] = sum;
}

void add_to(float *sums, int i, float value)
{
    sums[i] += value; // expect: finding uninitialised-read here
}

__kernel void through_helper(__global float *data)
{
    float sums[4];
    for (int i = 0; i < 3; i++)
        sums[i] = 0;
    for (int i = 0; i < 4; i++)
        add_to(sums, i, data[i]);
    data[0] = sums[3];
}

typedef struct {
    int start, count;
} Range;

__kernel void member(__global int *data)
{
    Range range;
    range.start = data[0];
    data[range.start] = range.count; // expect: finding uninitialised-read here
}

__kernel void bins_never_cleared(__global const uchar *in)
{
    __local int bins[256];
    atomic_inc(&bins[in[get_global_id(0)]]); // expect: finding uninitialised-read here
}

// expect: warning work-item 63 reads 'tile[64]'
__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void halo_never_loaded(__global int *data)
{
    __local int tile[65];
    int l = get_local_id(0);
    tile[l] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[l + 1]; // expect: finding uninitialised-read here
}
