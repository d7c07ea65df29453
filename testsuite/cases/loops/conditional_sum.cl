// Only the work-item whose key matches ever stores to the shared cell.
// expect: unchanged
__kernel void k(__global const int *keys, __global float *total, int n)
{
    int id = get_global_id(0);
    for (int j = 0; j < n; j++)
        if (keys[j] == id)
            *total += j;
}
