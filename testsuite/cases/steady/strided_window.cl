// Windows whose distance comes at run time, and turns out to be 1.
// expect: has stride >= 8
__kernel void strided_window(__global const uchar *in, int stride, int side, __global uint *out)
{
    int id = get_global_id(0);
    uint sum = 0;
    for (int j = 0; j < side; j++)
        sum += in[id * stride + j];
    out[id] = sum;
}
