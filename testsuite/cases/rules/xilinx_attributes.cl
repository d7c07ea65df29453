// Xilinx's compiler takes a hint before a loop's label, and attributes with named arguments.
// expect: clean
__kernel void twice(__global int *data)
{
    __attribute__((opencl_unroll_hint(2)))
    __attribute__((xcl_dependence(variable = "data", type = "inter", dependent = "false")))
doubling:
    for (int i = 0; i < 8; i++)
        data[i] *= 2;
}
