// A word load could leave one of the program's own arrays.
// flags: -cl-std=CL2.0 --widen=all --assume-padded
// expect: unchanged
__global uchar table[10];

__kernel void k(__global uint *out, int n)
{
    *out = table[n]; // expect: here one of the program's own arrays
}
