// Counts with atomics, leaving out values past the last bin.
__kernel void histogram(__global const int *values, __global uint *bins, int n, int low, int bin_count)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    int bin = (values[i] - low) / 4;
    if (values[i] >= low && bin < bin_count)
        atomic_inc(&bins[bin]);
}
