// NVIDIA's compiler knows `asm`. What it does is unknown, so its loop stays.
// expect: remark syntax whose effects are unknown
// expect: unchanged
__kernel void k(__global const uchar *in, uint n, __global uint *out)
{
    uint sum = 0;
    for (uint i = 0; i < n; i++) {
        sum += in[get_global_id(0) * n + i];
        asm("brev.b32 %0, %0;" : "+r"(sum));
    }
    out[get_global_id(0)] = sum;
}
