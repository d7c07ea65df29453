// Both arms read the same bytes, and only one of them says that they are aligned.
// expect: unchanged
typedef struct __attribute__((packed)) {
    uint word;
} Loose;

__kernel void built_in(__global const uchar *in, __global uint *out, int n, int skew)
{
    __global const uchar *row = in + get_global_id(0) * 4 * n + skew;
    uint hash = 0;
    for (int i = 0; i < n; i++) // expect: here the read is not certain to happen
        hash = hash * 31 + (!skew ? ((__global const uint *)row)[i] : as_uint(vload4(i, row)));
    out[get_global_id(0)] = hash;
}

__kernel void packed(__global const uchar *in, __global uint *out, int n, int skew)
{
    __global const uchar *row = in + get_global_id(0) * 4 * n + skew;
    uint hash = 0;
    for (int i = 0; i < n; i++) // expect: here the read is not certain to happen
        hash = hash * 31 +
               (skew ? ((__global const Loose *)row)[i].word : ((__global const uint *)row)[i]);
    out[get_global_id(0)] = hash;
}
