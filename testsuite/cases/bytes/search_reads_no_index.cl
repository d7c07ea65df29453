// The table is read only if the text is not empty, so a test before the loop must not read it.
// flags: --assume-padded
__kernel void k(__global const uchar *in, __global const int *table, int row, __global uint *out)
{
    for (int i = 0; in[i]; i++)
        out[table[row] + i] = i;
    out[16] = 1;
}
