// With the options known, only the driver's own macros need a guard, and no macro is an obstacle.
// flags: --assume-options -DT=uchar -DSTEP=1 -DJOIN(a,b)=a##b
// expect: lacks CLRW_SAME
// expect: lacks CLRW_IS_
// expect: lacks defined(WIDE)
// expect: lacks defined(restrict)
// expect: has #if CLREWRITE_ON_GPU && !defined(__VENDOR__)
// expect: loads <= 0.15
#ifdef WIDE
typedef ulong Total;
#else
typedef uint Total;
#endif
#define WIDE

#ifdef __VENDOR__
#define SKIP 2
#else
#define SKIP 1
#endif

__kernel void k(__global const T *restrict in, int n, __global uint *out)
{
    Total sum = 0;
    for (int i = 0; i < n; i += STEP)
        JOIN(s, um) = sum * 3 + in[i * SKIP];
    out[0] = sum;
}
