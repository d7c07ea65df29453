// Each loop depends on the preprocessor in a way that no guard can test.
// flags: -DSCALE=3
// expect: unchanged
#ifndef JOIN
#define JOIN(a, b) a##b
#endif

uint scaled(uint x) { return x * SCALE; }
#undef SCALE

#ifdef WIDE
typedef ulong Total;
#else
typedef uint Total;
#endif
#define WIDE

__kernel void pasted(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here its text cannot be tested
        JOIN(s, um) += in[i];
}

__kernel void redefined(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here is redefined on the way here
        sum += scaled(in[i]);
}

__kernel void condition_has_changed(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here which cannot be tested again here
        sum += (Total)in[i];
}

__kernel void counter(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here it uses __COUNTER__
        sum += in[i] + __COUNTER__;
}

__kernel void line(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here it uses __LINE__
        sum += in[i] + __LINE__;
}

__kernel void defines(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) { // expect: here it holds a #define
        sum += in[i];
#define DONE
    }
}
