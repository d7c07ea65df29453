// Run-length coding of each row.
__kernel void run_lengths(__global const uchar *in, __global uchar *out, __global int *sizes, int n)
{
    int id = get_global_id(0), size = 0;
    in += id * n;
    out += id * n * 2;
    for (int i = 0; i < n;) {
        int run = 1;
        while (i + run < n && run < 15 && in[i + run] == in[i])
            run++;
        out[size++] = run;
        out[size++] = in[i];
        i += run;
    }
    sizes[id] = size;
}
