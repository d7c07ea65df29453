// Casts that are aligned, that a test keeps aligned, or that need no alignment.
// expect: clean
typedef struct __attribute__((packed)) {
    uchar tag;
    uint value;
} Record;
typedef uint loose __attribute__((aligned(1)));

uint word_at(__global const uchar *p)
{
    return *(__global const uint *)p;
}

uint any_word_at(__global const uchar *p)
{
    return ((size_t)p & 3) ? as_uint(vload4(0, p)) : *(__global const uint *)p;
}

__kernel void aligned(__global const uchar *in, __global uint *out, int n, int pitch)
{
    size_t g = get_global_id(0);
    uint sum = word_at(in + 12 * g) ^ word_at(in + 12 * g + 8) ^ word_at(in + g * pitch);
    sum += word_at(in + n + 1) + any_word_at(in + 3 * g);
    sum += ((__global const Record *)in)[g].value + *(__global const loose *)(in + g);
    if (g % 4 == 0)
        sum += word_at(in + g);
    if ((g + n) % 4 == 0)
        sum += word_at(in + g + n);
    out[g] = sum;
}

__kernel void pool(__global int *out, __local char *bytes)
{
    __local int *slots = (__local int *)bytes;
    slots[get_local_id(0)] = 1; // expect: here promised only 1-byte alignment
    out[get_global_id(0)] = slots[get_local_id(0)];
}
