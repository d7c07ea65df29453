// Another configuration hides a pointer behind one of its own.
// expect: changed
#define ALIAS(name, value) __global uchar *name = value

__kernel void k(__global uchar *restrict in, __global uchar *restrict out, int n)
{
    {
#ifdef IN_PLACE
        ALIAS(out, in + 1);
#endif
        for (int i = 0; i < n; i++)
            out[i] = in[i] + 1;
    }
}
