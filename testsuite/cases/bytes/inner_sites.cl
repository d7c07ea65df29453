// A loop is reported as left alone only if some of its bytes are.
#define FOLD(h, p, n)                                                                              \
    do {                                                                                           \
        for (int i = 0; i < (n); i++)                                                              \
            (h) = (h) * 31 + (p)[i];                                                               \
    } while (0)

__kernel void rows(__global const uchar *in, int pitch, int n, __global uint *out)
{
    uint h = 0;
    for (int row = 0; row < n; row++) // expect: no-remark
        for (int i = 0; i < 8; i++) // expect: here run widened
            h = h * 31 + in[row * pitch + i];
    out[get_global_id(0)] = h;
}

__kernel void rows_and_tags(__global const uchar *in, __global const uchar *tags, int pitch, int n,
                            __global uint *out)
{
    uint h = 0;
    for (int row = 0; row < n; row++) { // expect: here do not move by a constant
        for (int i = 0; i < 8; i++)     // expect: here run widened
            h = h * 31 + in[row * pitch + i];
        h ^= tags[row * pitch];
    }
    out[get_global_id(0)] = h;
}

__kernel void wrapped(__global const uchar *in, int n, __global uint *out)
{
    uint h = 0;
    do { // expect: no-remark
        FOLD(h, in, n); // expect: here loop widened
        h ^= in[0];
    } while (0);
    out[get_global_id(0)] = h;
}
