// Unrolled, an iteration that uses its last result twice takes NVIDIA's compiler exponential time.
// expect: occurs 3 % 8 == 4 && clrw_zero())
// expect: occurs 1 if (clrw_zero())
__kernel void forks(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint low = 0, high = 1;
    for (int i = 0; i < n; i++) {
        low += *p++;
        high += low;
        low += high >> 3;
    }
    out[get_global_id(0)] = low ^ high;
}

void stir(uint *state, uint byte)
{
    *state += (*state >> 8) + byte;
}

__kernel void forks_in_helper(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = n;
    for (int i = 0; i < n; i++)
        stir(&h, p[i]);
    out[get_global_id(0)] = h;
}

__kernel void forks_in_inner_loop(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = n;
    for (int i = 0; i < n; i++) {
        h += p[i];
        for (int bit = 0; bit < 8; bit++)
            h += h >> 5;
    }
    out[get_global_id(0)] = h;
}

// As a run, this would be unrolled without seams.
__kernel void constant_count(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = n;
    for (int i = 0; i < 64; i++) // expect: here loop widened
        h = rotate(h, 5u) + p[i];
    out[get_global_id(0)] = h;
}

__kernel void small_count(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = n;
    for (int i = 0; i < 24; i++) // expect: here could take a compiler very long
        h = rotate(h, 5u) + p[i];
#pragma unroll
    for (int i = 100; i < 124; i++) // expect: here run widened
        h = rotate(h, 5u) + p[i];
    out[get_global_id(0)] = h;
}

// Neither a table's index nor a comparison carries a chain on.
__kernel void single_path(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = n, most = 0;
    for (int i = 0; i < 64; i++) { // expect: here run widened
        h = (h >> 8) ^ in[(h ^ p[i]) & 255];
        most = p[i] > most ? p[i] : most;
    }
    out[get_global_id(0)] = h + most;
}
