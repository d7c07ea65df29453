// flags: --enable stage-local

__kernel void batched(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0), out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here it also has loads that are batched
        out[i] = in[i * n];
}
