// A lowered read still picks the built-in for its own type.
// flags: --widen=all --assume-padded -DT=uchar
// expect: changed
__kernel void k(__global const T *in, uint n, __global uint *out)
{
    size_t id = get_global_id(0);
    out[id] = clz(in[id]) + n;
}
