static int inside(int at, int size)
{
    return min(max(at, 0), size - 1);
}

__kernel void box_blur(__global const uchar *in, __global uchar *out, int width, int height, int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int sum = 0, side = 2 * radius + 1;
    for (int row = y - radius; row <= y + radius; row++) {
        __global const uchar *line = in + inside(row, height) * width;
        for (int column = x - radius; column <= x + radius; column++)
            sum += line[inside(column, width)];
    }
    out[y * width + x] = sum / (side * side);
}
