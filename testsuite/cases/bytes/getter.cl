// Helpers of one expression are spelled out, unless a name in them would be captured.
// expect: occurs 1 int clrw_count
// expect: has ((uint)(clrw_p_part
// expect: loads <= 0.2
typedef uint word;

static uint load32(__global const uchar *p)
{
    return p[0] | p[1] << 8 | p[2] << 16 | (uint)p[3] << 24;
}

static uchar scaled(__global const uchar *p, int at, uchar by)
{
    return p[at] * by;
}

static word widened(__global const uchar *p)
{
    return (word)*p;
}

__kernel void k(__global const uchar *p, int n, __global uint *out)
{
    p += get_global_id(0) * (n + 8);
    uint word = 0;
    for (int i = 0; i < n / 8; i++)
        word += widened(p + i);
    for (int i = 0; i + 4 <= n; i += 4)
        word = rotate(word ^ load32(p + i), 13u) + scaled(p, i + 1, n + 3);
    uint low = load32(p + n), high = load32(p + n + 4);
    out[get_global_id(0)] = word + low * 3 + high;
}
