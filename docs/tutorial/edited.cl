// product.cl, unrolled by hand. It forgets that n may be odd.
__kernel void product(__global const float *a, __global const float *b, __global float *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k + 1 < n; k += 2) {
        sum += a[row * n + k] * b[k * n + column];
        sum += a[row * n + k + 1] * b[(k + 1) * n + column];
    }
    c[row * n + column] = sum;
}
