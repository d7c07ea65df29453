#include "floats.clh"
__kernel void word_mix(__global const uint *in, uint n, __global uint *out)
{
    uint h = 7;
    for (uint i = 0; i < n; i += 16) {
        FETCH(p, in + get_global_id(0) * n + i, 16)
        EACH(16) h = rotate(h ^ as_uint(p[u]) * 0x9E3779B1u, 13u) * 5 + 1;
    }
    out[get_global_id(0)] = h;
}
