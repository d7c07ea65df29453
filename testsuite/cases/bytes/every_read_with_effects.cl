// Updates and vector loads are lowered too, and their addresses are computed once.
// flags: --widen=all --assume-padded
// expect: bytes-loaded >= 4
#define SLOT(x) mine[(x) & 7]

__kernel void k(__global const char *in, uint n, __global uchar *out)
{
    __global const char *p = in + get_global_id(0) * 32;
    __global uchar *mine = out + get_global_id(0) * 16, *q = mine;
    char4 v = vload4(1, p++) + vload4(n & 1, p);
    *q++ ^= v.x + v.w;
    mine[9] = (*q++)++;
    mine[10] = --q[1];
    mine[11] += *++p;
    SLOT(p[1] + p[2]) = q - mine;
}
