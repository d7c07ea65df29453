// Reads that --widen=all cannot lower.
// flags: --widen=all --assume-padded
// expect: unchanged
#define BODY { return in[0]; }
#define SIZED(i) (in[i] + sizeof(sum))

uint whole_body(__global const uchar *in) BODY // expect: here shares a macro

__kernel void lane(__global const uchar *in, int n)
{
    uint sum = 0;
    sum = ((__global const uchar4 *)in)[n].y; // expect: here it is a vector's lane
}

__kernel void unspellable(__global const uchar *in, int n)
{
    uint sum = 0;
    sum = SIZED(n); // expect: here whose expansion cannot be spelled out
}

__kernel void included(__global const uchar *in, int n)
{
    uint sum = 0;
#include "read.clh"
}

__kernel void protected_read(__global const uchar *in, int n)
{
    uint sum = 0;
    // clrewrite off
    sum = in[n]; // expect: here it is protected
    // clrewrite on
}

__kernel void conditional(__global const uchar *in, int n)
{
    uint sum = 0;
    sum = in[ // expect: here shares a macro or a conditional
#ifdef FIRST
        0
#else
        n
#endif
    ];
}

#define TWO_STATEMENTS n = in[0]; n += in[1]
uint outermost_statements(__global const uchar *in, int n) { TWO_STATEMENTS; return n; } // expect: here shares a macro

#define TWO_DECLARATORS in[0], more = 1
uint declarators(__global const uchar *in)
{
    uint first = TWO_DECLARATORS; // expect: here shares a macro
    return first + more;
}

uint included_body(__global const uchar *in)
#include "body.clh"

#define BEGIN {
void moving_pointer(__global uchar *in) BEGIN
    *in++ += 1; // expect: here its address has side effects, and a macro opens its function
}
