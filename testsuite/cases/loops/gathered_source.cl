// An index from memory can point at the sum itself; a narrow cell wraps at each store.
// expect: unchanged
__kernel void k(__global short *values, __global const int *index, int n)
{
    for (int j = 0; j < n; j++)
        values[0] = (values[0] + values[index[j]]) / 2 * 3;
}
