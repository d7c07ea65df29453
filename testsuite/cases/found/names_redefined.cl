// New code must not go through the user's own meaning of one of OpenCL's names.
#define min(a, b) ((a) + (b))
#define uchar unsigned char

__kernel void own_macro(__global const uchar *in, int n, __global uint *out)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here widened
        sum = min(sum * 3, in[i]);
    out[0] = sum;
}

__kernel void own_type(__global const uchar *in, int n, __global uint *out)
{
    __local uchar tile[256];
    typedef uchar uint;
    event_t done = 0;
    for (int row = 0; row < n; row++) // expect: here new code needs OpenCL's 'uint'
        done = async_work_group_copy(tile + row * 8, in + row * 16, 8, done);
    wait_group_events(1, &done);
    out[get_global_id(0)] = (uint)(tile[9] + 200);
}
