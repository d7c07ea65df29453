// Lowered reads compile, and are right, with other types, numbers and address spaces.
// flags: --widen=all --assume-padded -DT=uchar -DAT=1 -DSPACE=__global
// expect: bytes-loaded >= 4
#define SLOT(x) mine[in[x] & 7]

__kernel void k(SPACE const T *in, uint n, __global T *out)
{
    __global T *mine = out + get_global_id(0) * 16;
    mine[8] = popcount(~vload4(AT, in)).y;
    mine[9] = mine[10]++;
    mine[11] -= in[AT];
    SLOT(2 * n) = 5;
}
