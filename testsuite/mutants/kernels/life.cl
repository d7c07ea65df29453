// A step of Conway's game, on a torus.
__kernel void life(__global const uchar *in, __global uchar *out)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    int count = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                count += in[(y + dy + height) % height * width + (x + dx + width) % width] != 0;
    out[y * width + x] = count == 3 || (count == 2 && in[y * width + x] != 0);
}
