// As cell_inside_the_row, with a stride that is known only at run time and may be negative or zero.
// expect: remark in registers, if a test finds no overlap
__kernel void k(__global float *a, int first, int stride, int at, int n)
{
    for (int j = 0; j < n; j++)
        a[at] += a[first + j * stride];
}
