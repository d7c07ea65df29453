// Arm's dot products, Xilinx's pipes, GCN assembly and a built-in that we do not know all parse,
// and the loop beside them is still widened.
// cannot run: no device here builds these vendors' extensions
// expect: clean
// expect: changed
pipe int samples __attribute__((xcl_reqd_pipe_depth(32)));

__kernel void vendors(__global const uchar4 *in, __global uint *out)
{
    size_t g = get_global_id(0);
    int sample;
    uint swapped;
    read_pipe_block(samples, &sample);
    write_pipe_block(samples, &sample);
    __asm volatile("v_mov_b32 %0, %1" : "=v"(swapped) : "v"(sample));
    out[g] = arm_dot_acc(in[g], in[g + 1], swapped) + qcom_dot8_acc(g, swapped, 0) +
             __builtin_amdgcn_readfirstlane(sample);
}

__kernel void checksum(__global const uchar *in, __global uint *out, uint n)
{
    uint h = 17;
    for (uint i = 0; i < n; i++)
        h = h * 31 + in[get_global_id(0) * n + i];
    out[get_global_id(0)] = h;
}
