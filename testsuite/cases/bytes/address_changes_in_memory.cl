// What an address or a count loads from memory changes between two reads of it.
__kernel void difference(__global const uchar *in, uint n, __global uint *out)
{
    __global uint *used = out + get_global_id(0) * 2;
    uint h = 0;
    for (uint i = 0; i < n; i++) {
        uint before = *used;
        *used += 3;
        h = h * 31 + in[i + (*used - before)];
    }
    used[1] = h;
}

// The stale index is far outside `offsets`.
__kernel void stale(__global const uchar *in, __global int *a, __global int *b,
                    __global const int *offsets, int n)
{
    uint h = 0;
    for (int i = 0; i < n; i++) { // expect: here may change the count or an address
        a[0] = 1;
        h = h * 31 + in[offsets[b[0]] + i];
    }
    a[1] = h;
}
