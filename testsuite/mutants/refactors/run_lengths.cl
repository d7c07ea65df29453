__kernel void run_lengths(__global const uchar *in, __global uchar *out, __global int *sizes, int n)
{
    int id = get_global_id(0), pairs = 0;
    for (int i = 0, end = 0; i < n; i = end, pairs++) {
        for (end = i + 1; end < min(n, i + 15) && in[id * n + end] == in[id * n + i];)
            end++;
        out[(id * n + pairs) * 2] = end - i;
        out[(id * n + pairs) * 2 + 1] = in[id * n + i];
    }
    sizes[id] = 2 * pairs;
}
