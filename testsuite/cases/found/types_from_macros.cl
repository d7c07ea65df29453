// A fast path is compiled only with the types that it was written for, however they are spelled.
// flags: -DT=uchar -DSPACE=__global
// expect: loads <= 0.2
#ifndef PAIR
#define PAIR unsigned char
#endif
#define ADD_ALL(p) for (int i = 0; i < n; i++) sum += (T)p[i]

__kernel void k(SPACE const T *in, __global const PAIR *more, int n, __global T *out)
{
    T sum = 0;
    ADD_ALL(in); // expect: here widened
    uint rest = 0;
    for (int i = 0; i < n; i++) { // expect: here widened
        __global const PAIR *p = more, *q = p;
        rest = rest * 3 + q[i];
    }
    out[0] = sum + (T)rest;
}
