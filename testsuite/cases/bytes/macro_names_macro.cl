// The arguments of PUT and PICK belong to macros that those only name.
// expect: loads <= 0.1
// expect: stores <= 0.1
#define PUT_BYTE(to, at, value) (to)[at] = value
#define PUT PUT_BYTE
#define TWICE(x) x + x
#define PICK(name) name

__kernel void k(__global const uchar *in, __global uchar *out, uint n)
{
    size_t base = get_global_id(0) * n;
    for (uint i = 0; i < n; i++)
        PUT(out, base + i, in[base + i]);
    uint sum = 0;
    for (uint i = 0; i < n; i++)
        sum += 3 * PICK(TWICE) /* not bracketed */ (in[base + i]);
    out[base] = sum;
}
