// Indices that leave an array in every launch.
__constant int weights[3] = {1, 2, 1};

// expect: warning 'tile[65]' for work-item 63 goes outside its 65 elements
__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void halo(__global int *data)
{
    __local int tile[65];
    tile[get_local_id(0) + 2] = data[get_global_id(0)]; // expect: finding out-of-bounds here
}

__kernel void before_start(__global int *data, int n)
{
    __local int tile[64];
    int l = get_local_id(0);
    tile[l] = data[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < n)
        data[l] = tile[l - 1]; // expect: finding out-of-bounds here
}

__kernel void inclusive_bounds(__global int *data)
{
    __local int shared[64];
    int counts[4096];
    for (int i = 0; i <= 4096; i++)
        counts[i] = 0; // expect: finding out-of-bounds here
    for (int i = get_local_id(0); i <= 64; i += get_local_size(0))
        shared[i] = 0; // expect: finding out-of-bounds here
    for (int i = 1; i <= 3; i++)
        data[i] *= weights[i]; // expect: finding out-of-bounds here
}

void clear(float *values, int count)
{
    while (count--)
        *values++ = 0; // expect: finding out-of-bounds here
}

typedef struct {
    char name[4];
    int age;
} Person;

__kernel void in_helper_and_struct(__global Person *people, __global float4 *out)
{
    float few[6];
    clear(few, 8);
    *out = vload4(1, few); // expect: finding out-of-bounds here
    people[get_global_id(0)].name[4] = 0; // expect: finding out-of-bounds here
}
