// The tests change this kernel in many ways by defining STEP, BEFORE and AFTER.
#ifndef STEP
#define STEP h = h * 31 + p[i]
#endif
#ifndef BEFORE
#define BEFORE
#endif
#ifndef AFTER
#define AFTER
#endif

__kernel void hash(__global const char *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    __global const char *p = in + id * n;
    uint h = 0, i = 0;
    BEFORE;
    for (; i < n; i++)
        STEP;
    out[id] = h;
    AFTER;
}
