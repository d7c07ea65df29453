// The widest stream decides when the fast path starts. The other may then hold under 16 bytes.
// expect: loads <= 0.2
__kernel void k(__global const uchar *narrow, __global const uchar *wide, uint n,
                __global uint *out)
{
    size_t id = get_global_id(0);
    narrow += id * n * 3;
    wide += id * n * 8;
    uint h = 0;
    for (uint i = 0; i < n; i++) {
        for (int j = 0; j < 3; j++)
            h = h * 31 + narrow[3 * i + j];
        for (int j = 0; j < 8; j++)
            h = h * 33 + wide[8 * i + j];
    }
    out[id] = h;
}
