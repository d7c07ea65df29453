// Later code reaches what a run declares without naming it, so the run gets no braces.
// flags: -DRESULT=n
// expect: occurs 4 clrw_unpack(clrw_in_part
#define WORD(i) w##i
#define SUM(p) ((p)[0] + (p)[1] + (p)[2] + (p)[3] + (p)[4] + (p)[5] + (p)[6] + (p)[7])

__kernel void pointer(__global const uchar *in, uint n, __global uint *out)
{
    in += get_global_id(0) * n;
    uint *kept;
    uint low = in[0] + in[1] + in[2] + in[3];
    kept = &low;
    low += in[4] + in[5] + in[6] + in[7];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = *kept;
}

__kernel void literal(__global const uchar *in, uint n, __global uint *out)
{
    in += get_global_id(0) * n;
    uint *kept;
    kept = (__private uint[]){SUM(in), n};
    out[get_global_id(0)] = kept[n & 1] + kept[0];
}

__kernel void pasted(__global const uchar *in, uint n, __global uint *out)
{
    in += get_global_id(0) * n;
    uint w0 = SUM(in);
    out[get_global_id(0)] = WORD(0);
}

__kernel void from_host(__global const uchar *in, uint n, __global uint *out)
{
    in += get_global_id(0) * n;
    uint total = SUM(in);
    out[get_global_id(0)] = RESULT;
}
