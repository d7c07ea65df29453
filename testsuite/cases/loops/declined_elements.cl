// Elements that no private copy can stand in for.
// expect: unchanged
typedef struct {
    uint word;
    uchar flag;
} Padded;
typedef struct {
    uint words[33];
} Large;
typedef struct __attribute__((packed)) {
    uint word;
} Loose;
typedef uint __attribute__((aligned(1))) LooseWord;

void put(__global uint *to)
{
    *to = 1;
}

__kernel void padded(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here is large, has padding
        ((__global Padded *)out)[i] = ((__global Padded *)in)[i];
}

__kernel void large(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here is large, has padding
        ((__global Large *)out)[i] = ((__global Large *)in)[i];
}

__kernel void three_lanes(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here is large, has padding
        ((__global uchar3 *)out)[i] = 1;
}

__kernel void varying(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here differs between devices
        ((__global size_t *)out)[i] = 1;
}

__kernel void packed(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here less aligned than its type
        ((__global Loose *)out)[i].word = 1;
}

__kernel void loose(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here less aligned than its type
        ((__global LooseWord *)out)[i] = 1;
}

__kernel void some_lanes(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here a store to some lanes
        ((__global uint2 *)out)[i].x = 1;
}

__kernel void aligned_halves(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here a built-in that needs more alignment
        vstorea_half2((float2)1, i, (__global half *)out);
}

__kernel void setter(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here in a helper that cannot be spelled out here
        if (in[i * i])
            put(out + i);
}

__kernel void read_gaps(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here its reads leave gaps, whose bytes may be another work-item's [
        sum += in[2 * i];
    *out = sum;
}

__kernel void byte_gaps(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here another work-item's; --assume-padded would allow it
        sum += ((__global uchar *)in)[2 * i];
    *out = sum;
}
