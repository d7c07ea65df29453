// The test that ends the loop reads an element too, which no step has loaded.
__kernel void k(__global const uint *in, __global uint *out, int n)
{
    __global const uint *row = in + get_global_id(0) * (n + 1);
    uint hash = 0;
    for (int i = 0; i < (hash += row[i], n); i++) // expect: here loop widened
        hash *= 31;
    out[get_global_id(0)] = hash;
}
