// Code that never runs names variables that a test before the loop could not.
static void put(__global uint *words, uint at) { words[at] = 1; }

__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    uint h = 0;
    for (uint i = 0; i < n; i++) {
        h = h * 31 + in[id * n + i];
        continue;
        put(out, 3);
    }
    out[id] = h;
}
