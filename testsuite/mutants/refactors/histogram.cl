__kernel void histogram(__global const int *values, __global uint *bins, int n, int low, int bin_count)
{
    int i = get_global_id(0);
    if (i < n) {
        int value = values[i];
        if (value >= low && (value - low) / 4 < bin_count)
            atomic_add(bins + (value - low) / 4, 1);
    }
}
