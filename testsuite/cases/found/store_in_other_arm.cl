// A store that both arms make is certain, but only one of them could go to a private copy.
// expect: remark this access reaches the same bytes
void put(__global uint *to, uint value)
{
    *to = value;
}

__kernel void wide(__global uint *out, int first)
{
    __global uint *row = out + get_global_id(0) * 8;
    row[0] = 1, row[1] = 2, row[2] = 3;
    if (first)
        put(row + 3, 9);
    else
        row[3] = 4;
    row[4] = 5, row[5] = 6, row[6] = 7, row[7] = 8;
}

__kernel void cell(__global const uint *in, __global uint *out, int first)
{
    __global uint *mine = out + get_global_id(0);
    if (first)
        put(mine, 7);
    else
        for (int j = 0; j < 8; j++)
            *mine = in[j];
}
