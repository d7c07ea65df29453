// In another configuration, braces round these statements would hold something else.
#ifdef SALTED
#define SALT h = 3;
#else
#define SALT
#endif
#define SUM(p) ((p)[0] + (p)[1] + (p)[2] + (p)[3] + (p)[4] + (p)[5] + (p)[6] + (p)[7])

__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    uint h = 0;
    in += get_global_id(0) * n;
    SALT
    for (uint i = h; i < n; i++) // expect: here may make it part of another statement
        h += in[i];

#ifdef CHECK
    if (n > 16)
#endif
        h += SUM(in); // expect: here may make it part of another statement
    h += SUM(in + 8);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (SUM(in) < 99) // expect: here may make it part of another statement
        h++;
#ifdef PENALTY
    else
        h--;
#endif

#ifdef HALF
    for (uint i = 0; i < n / 2; i++)
#else
    for (uint i = 0; i < n; i++) // expect: here a conditional holds one of its ends
#endif
        h += in[i];

    for (uint i = 0; i < n; i++) // expect: here a conditional holds one of its ends
#ifdef XOR
        h ^= in[i];
#else
        h += in[i];
#endif

    for (uint i = 0; i < n; i++) { // expect: here a conditional holds one of its ends
        h += in[i];
#ifdef TWO_LOOPS
    }
    for (uint j = 0; j < n; j++) {
#endif
        h *= 3;
    }
    out[get_global_id(0)] = h;
}
