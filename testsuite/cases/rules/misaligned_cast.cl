// A word read at three-byte steps.
// cannot run: its reads are misaligned
// expect: finding misaligned-cast
__kernel void k(__global const uchar *in, __global uint *out)
{
    size_t id = get_global_id(0);
    out[id] = *(__global const uint *)(in + 3 * id) & 0xffffff;
}

// expect: warning work-items are 3 bytes apart
// expect: warning iterations of the loop are 6 bytes apart
// expect: warning it is 2 bytes past it
__kernel void other_causes(__global const uchar *in, int n, __global uint *out)
{
    for (int i = 0; i < n; i++)
        out[i] = *(__global const uint *)(in + 6 * i);
    out[n] = *(__global const uint *)(in + 2);
}

uint word_at(__global const uchar *p)
{
    return *(__global const uint *)p; // expect: finding misaligned-cast here
}

// expect: warning reached through this call
__kernel void in_helper(__global const uchar *in, __global uint *out)
{
    size_t g = get_global_id(0);
    out[g] = word_at(in + 6 * g);
}

__kernel void wider_types(__global const uint *in, __global ulong *out, __local float *pool, int n)
{
    size_t g = get_global_id(0);
    out[g] = *(__global const ulong *)(in + 2 * n + 8 * g + 1); // expect: finding misaligned-cast here
    ((__local float4 *)(pool + 6 * get_local_id(0)))[0] = 0; // expect: finding misaligned-cast here
    out[g] += vload2(0, (__global const ulong *)(in + get_group_id(0))).x; // expect: finding misaligned-cast here
}
