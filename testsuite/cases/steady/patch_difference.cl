// A small patch laid over each place of an image.
// expect: unchanged
__kernel void patch_difference(__global const uchar *image, __global const uchar *patch, int width, int side,
                               __global uint *score)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint sum = 0;
    for (int dy = 0; dy < side; dy++)
        for (int dx = 0; dx < side; dx++)
            sum += abs_diff(image[(y + dy) * (width + side) + x + dx], patch[dy * side + dx]);
    score[y * width + x] = sum;
}
