// The loop over bytes is left alone: how it is written decides what the optimiser makes of the pun.
// expect: unchanged
// expect: warning 'wide' holds 'ushort' but is accessed as 'uint'
__kernel void hash_wide(__global const uchar *in, __global uint *out)
{
    size_t g = get_global_id(0);
    ushort wide[32] __attribute__((aligned(4)));
    for (int i = 0; i < 32; i++)
        wide[i] = in[g * 32 + i];
    uint *words = (uint *)wide; // expect: finding type-punning here
    uint h = 0;
    for (int i = 0; i < 16; i++)
        h = h * 33 + words[i];
    out[g] = h;
}

void fill(ushort *wide, __global const uchar *in)
{
    for (int i = 0; i < 32; i++)
        wide[i] = in[get_global_id(0) * 32 + i];
}

ulong first(const void *bytes)
{
    return *(const ulong *)bytes; // expect: finding type-punning here
}

__kernel void in_helpers(__global const uchar *in, __global ulong *out, float x)
{
    ushort text[32] __attribute__((aligned(8)));
    fill(text, in);
    out[0] = first(text);
    out[1] = *(int *)&x; // expect: finding type-punning here
}
