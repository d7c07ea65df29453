// A loop that ends on its data.
__kernel void mandelbrot(__global const float2 *points, __global int *counts, int limit)
{
    float2 c = points[get_global_id(0)], z = 0.0f;
    int n = 0;
    while (n < limit && z.x * z.x + z.y * z.y <= 4.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        n++;
    }
    counts[get_global_id(0)] = n == limit ? -1 : n;
}
