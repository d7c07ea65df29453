// Compilers ignore what follows the name, and so must the guard.
// expect: has !defined(SIGNED)
__kernel void k(__global const uchar *in, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) {
#ifdef SIGNED bytes
        sum += (char)in[i];
#else
        sum += in[i];
#endif
    }
    *sums = sum;
}
