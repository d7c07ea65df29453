// A window again, with both coordinates taken from one flat id.
// expect: unchanged
__kernel void flat_window(__global const uchar *in, __global uint *out, int width, int side)
{
    int id = get_global_id(0), x = id % width, y = id / width;
    uint sum = 0;
    for (int dy = 0; dy < side; dy++)
        for (int dx = 0; dx < side; dx++)
            sum += in[(y + dy) * (width + side) + x + dx];
    out[id] = sum;
}
