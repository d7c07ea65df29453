// The store stays narrow, and changes the next byte that the same pointer reads.
// expect: unchanged
__kernel void k(__global uchar *data, uint n)
{
    __global uchar *p = data + get_global_id(0) * (n + 1);
    for (uint i = 0; i < n; i++) {
        uchar byte = p[i];
        if (byte & 1)
            p[i + 1] = byte * 3 + 2;
    }
}
