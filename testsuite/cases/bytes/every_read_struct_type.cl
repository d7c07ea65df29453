// The type that is a byte now may be a struct later.
// flags: --widen=all --assume-padded -DT=uchar
// expect: changed
typedef struct {
    uint a, b;
} pair;

__kernel void k(__global const uint *in, __global uint *out)
{
    size_t id = get_global_id(0);
    ((__global T *)out)[id] = ((__global const T *)in)[id];
}
