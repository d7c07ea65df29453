// No limit says how long a string is, so the search starts byte by byte.
// flags: --assume-padded
// expect: loads <= 0.25
__kernel void k(__global char *text, uint n, __global uint *out)
{
    __global char *p = text + get_global_id(0) * n;
    p[n - 1] = 0;
    uint hash = 5381;
    for (; *p; p++)
        hash = hash * 33 + *p;
    out[get_global_id(0)] = hash;
}
