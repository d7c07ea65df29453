__kernel void life(__global const uchar *in, __global uchar *out)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    int alive = in[y * width + x] != 0, count = -alive;
    for (int n = 0; n < 9; n++)
        count += in[(y + n / 3 - 1 + height) % height * width + (x + n % 3 - 1 + width) % width] != 0;
    out[y * width + x] = (count | alive) == 3;
}
