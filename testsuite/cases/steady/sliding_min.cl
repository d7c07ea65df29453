// A window about each pixel: neighbouring work-items already read neighbouring bytes.
// expect: unchanged
__kernel void sliding_min(__global const uchar *in, __global uchar *out, int width, int side)
{
    int x = get_global_id(0), y = get_global_id(1);
    uchar least = 255;
    for (int dy = 0; dy < side; dy++)
        for (int dx = 0; dx < side; dx++)
            least = min(least, in[(y + dy) * (width + side) + x + dx]);
    out[y * width + x] = least;
}
