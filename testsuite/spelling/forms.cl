// Each form of expression within a macro, where it must be spelled from the tree.
#define BE32(p) as_uint((uchar4)(p[0], p[1], p[2], p[3]).s3210)
#define TWICE(p) (uchar4)(p[0], p[1], p[2], p[3]).wzyx.yxwz
#define LANE(p, i) ((uchar4)(p[0], p[1], p[2], p[3]).wzyx[i])
#define PICK(v, lanes) (v).lanes
#define TURN(v) as_uint(v.wzyx)
#define THROUGH(v) v->hi
#define SPLAT(x) (float4)(x)
#define HALVES(v) (uchar4)(v.lo, v.lo)
#define SIGNS(a, b) a - -b + +a - - -b + a++ + ++b - (a-- - --b) + (a & *&b) + a / *&b
#define NUMBERS(x) x + 'a' + '\xff' + 0x80000000 + 4294967296 + 1u + 1L + 1UL + -2147483647 + 0xFFFFFFFFFFFFFFFF + true
#define REALS(x) x * 0.1f + 1e-45f + 0x1.fffffep127f + 1e10f + 16777217 + 0.1 + 1. + FLT_MAX + M_PI_F
#define FIELDS(s, p) s.first + p->inner.bytes[1] + (*p).second + p[1].first
#define RECORD(x) (struct Pair){x, 2, {{1, 2}}}
#define NAMED(x) (struct Pair){.second = x}
#define CASTS(p) (ulong)(__global const struct Pair *)p + (*(__global const uchar(*)[4])p)[1] + *(volatile __global uint *)p
#define CHOICE(a, b) a ? b, a : b ? 1 : 2
#define ELVIS(a, b) (a ?: b)
#define BACKWARDS(p) 1[p] + (-1)[p + 2]
#define SIZES(x) x + sizeof(x) + sizeof x + vec_step(uchar4)
#define STEPS(x)                                                                                   \
    do {                                                                                           \
        const volatile int kept = x, more[2] = {x, 2};                                             \
        __global const uchar *restrict at = in + kept;                                             \
        for (int i = 0, j = 3; i < j; i++)                                                         \
            if (at[i])                                                                             \
                if (i) x += more[1]; else continue;                                                \
        switch (x) { case 1: x++; case 2 + 1: break; default: x <<= 1; }                           \
        while (x > 9) x /= 2;                                                                      \
    } while (0)

enum { SEVEN = 7 };
struct Pair {
    int first, second;
    struct {
        uchar bytes[2];
    } inner;
};

__kernel void forms(__global const uchar *in, __global uint *out, __global uchar4 *quads,
                    __global struct Pair *pairs, __global float4 *reals, int a, int b)
{
    uchar4 v = quads[0];
    struct Pair pair = pairs[0];
    out[0] = BE32(in);
    out[1] = as_uint((uchar4)(in[0], in[1], in[2], in[3]).s3210);
    quads[1] = TWICE(in);
    out[2] = LANE(in, a);
    quads[2] = PICK(v, yzwx);
    out[3] = TURN(v);
    quads[3].lo = THROUGH(quads);
    quads[4] = HALVES(v);
    reals[0] = SPLAT(a);
    reals[2] = reals[0] / SPLAT(a + b);
    reals[3] = (float4)(a / b);
    out[4] = SIGNS(a, b);
    out[5] = NUMBERS(a) + SEVEN;
    reals[1] = REALS(a);
    out[6] = FIELDS(pair, pairs);
    pairs[2] = RECORD(a);
    pairs[3] = NAMED(a);
    out[7] = CASTS(in);
    out[8] = CHOICE(a, b);
    out[9] = ELVIS(a, b);
    out[10] = BACKWARDS(in);
    out[11] = SIZES(a);
    STEPS(a);
    out[12] = a;
}
