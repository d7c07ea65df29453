// Some DSP compilers take this cast, and clang does not.
// expect: error changes address space of pointer
__kernel void k(__global float *data)
{
    *(float *)data = 1;
}
