__kernel void mandelbrot(__global const float2 *points, __global int *counts, int limit)
{
    float2 c = points[get_global_id(0)], z = 0.0f;
    int n;
    for (n = 0; n < limit; n++) {
        if (!(z.x * z.x + z.y * z.y <= 4.0f))
            break;
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    }
    counts[get_global_id(0)] = n != limit ? n : -1;
}
