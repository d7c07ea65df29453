// The sum lives in the row that is being read, so each store changes a later term.
// expect: remark in registers, if a test finds no overlap
__kernel void k(__global float *a, int at, int n)
{
    __global float *row = a + get_global_id(0) * n;
    for (int j = 0; j < n; j++)
        row[at] += row[j];
}
