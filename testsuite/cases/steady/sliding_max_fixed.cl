// The same with a wide window of constant size, and a pitch that is converted from bytes.
// expect: unchanged
__kernel void sliding_max_fixed(__global const uchar *in, __global uchar *out, int width)
{
    const int reach = 29;
    int x = get_global_id(0) + reach, y = get_global_id(1) + reach, pitch = width + 2 * reach;
    pitch /= sizeof(uchar);
    uchar most = 0;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            most = max(most, in[(y + dy) * pitch + x + dx]);
    out[get_global_id(1) * width + get_global_id(0)] = most;
}
