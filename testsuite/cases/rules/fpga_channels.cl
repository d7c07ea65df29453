// Two correct kernels pass values through an Intel FPGA channel.
// expect: clean
#pragma OPENCL EXTENSION cl_intel_channels : enable
channel int samples __attribute__((depth(16)));

__kernel void feed(__global const int *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        write_channel_intel(samples, in[i]);
}

__kernel void drain(__global int *restrict out, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = 2 * read_channel_intel(samples);
}
