// A loop with no condition, whose check turns out not to be a limit.
// expect: unchanged
__kernel void k(__global const uchar *in, uint n, __global uint *sums)
{
    uint sum = 0;
    for (uint at = 0;; at++) {
        if (sum >= n / 2)
            break;
        sum += in[at];
    }
    *sums = sum;
}
