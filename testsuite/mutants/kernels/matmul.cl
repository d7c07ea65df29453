// A matrix product with leading dimensions.
__kernel void matmul(__global const int *a, __global const int *b, __global int *c, int m, int n,
                     int depth, int lda, int ldb, int beta)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= m || column >= n)
        return;
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a[row * lda + k] * b[k * ldb + column];
    if (beta != 0)
        sum += beta * c[row * n + column];
    c[row * n + column] = sum;
}
