__kernel void checksum(__global const uchar *data, __global uint *sums, uint n)
{
    uint id = get_global_id(0), a = 1, b = 0;
    for (uint i = 0; i < n; i++) {
        a = (a + data[id * n + i]) % 65521;
        b += a;
        if (b >= 65521)
            b -= 65521;
    }
    sums[id] = upsample((ushort)b, (ushort)a);
}
