// Two streams reach their 16-byte boundaries on different iterations.
// flags: --assume-padded
// expect: loads <= 0.1
__kernel void k(__global const uchar *a, __global const uchar *b, uint n, uint skew,
                __global uint *out)
{
    size_t base = get_global_id(0) * n;
    uint i;
    for (i = 0; i < n; i++)
        if (a[base + i] + b[base + skew + i] > 9)
            break;
    out[get_global_id(0)] = i;
}
