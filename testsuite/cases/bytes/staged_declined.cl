// Staging needs barriers and local memory. Without them, the loops are only widened.
// flags: --enable stage-local
// expect: remark loop not staged: some work-items of a group may not reach it
// expect: remark loop not staged: it is in a function that others call
// expect: remark loop not staged: the host sizes the kernel's local memory
// expect: remark bytes of local memory, and the budget is 32768
// expect: lacks clrw_gather
// expect: occurs 4 int clrw_count
__kernel void guarded(__global const uchar *in, uint n, uint items, __global uint *out)
{
    size_t id = get_global_id(0);
    if (id >= items)
        return;
    uint sum = 0;
    for (uint i = 0; i < n; i++)
        sum += in[id * n + i];
    out[id] = sum;
}

uint total(__global const uchar *p, uint n)
{
    uint sum = 0;
    while (n--)
        sum += *p++;
    return sum;
}

__kernel void sized_by_host(__global const uchar *in, uint n, __local uint *sums)
{
    uint sum = 0;
    for (uint i = 0; i < n; i++)
        sum += in[get_global_id(0) * n + i];
    sums[get_local_id(0)] = sum;
}

__kernel void crowded(__global const uchar *in, uint n, __global uint *out)
{
    __local uint sums[5000];
    uint sum = 0;
    for (uint i = 0; i < n; i++)
        sum += in[get_global_id(0) * n + i];
    sums[get_local_id(0)] = sum;
    out[get_global_id(0)] = sums[get_local_id(0)];
}

__kernel void calls_helper(__global const uchar *in, uint n, __global uint *out)
{
    out[get_global_id(0)] = total(in + get_global_id(0) * n, n);
}
