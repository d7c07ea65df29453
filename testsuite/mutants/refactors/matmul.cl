__kernel void matmul(__global const int *a, __global const int *b, __global int *c, int m, int n,
                     int depth, int lda, int ldb, int beta)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row < m && column < n) {
        __global int *cell = c + row * n + column;
        int sum = beta * *cell;
        for (int k = depth - 1; k >= 0; k--)
            sum += a[row * lda + k] * b[k * ldb + column];
        *cell = sum;
    }
}
