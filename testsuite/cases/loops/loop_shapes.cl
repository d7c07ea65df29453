// Indices and loop headers that are not the plain ones.

__kernel void product(__global const float *in, __global float *out, int n, int m)
{
    in += get_global_id(0) * 32, out += get_global_id(0) * 16;
    for (int r = 0; r < 4; r++) // expect: here run widened
        for (int c = 0; c < 4; c++) {
            float sum = 0;
            for (int k = 0; k < 4; k++)
                sum += in[r * 4 + k] * in[16 + k * 4 + c];
            out[r * 4 + c] = sum;
        }
}

__kernel void halved(__global const short *in, __global short *out, int n, int m)
{
    in += get_global_id(0) * ((n + 1) / 2), out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here loop widened: 1 stream read, 1 written
        out[i] = in[i / 2];
}

__kernel void key(__global const uchar *in, __global uchar *out, int n, int m)
{
    __global const uchar *text = in + m + get_global_id(0) * n;
    out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here loop widened: 1 stream read, 1 written
        out[i] = text[i] ^ in[i % m];
}

__kernel void endless(__global const uint *in, __global uint *out, int n, int m)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    int i = 0;
    while (1) { // expect: here loop widened: 1 stream read, 1 written
        if (i == n)
            break;
        out[i] = in[i] + 1;
        i++;
    }
}

__kernel void guarded(__global const uint *in, __global uint *out, int n, int m)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; m > 0 && i < n; i++) // expect: here loop widened: 1 stream read, 1 written
        out[i] = in[i] + 1;
    out[0]++;
}

__kernel void invariant(__global const float *in, __global float *out, int n, int m)
{
    out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here keeps 1 value in registers
        out[i] -= in[m];
}
// expect: has no index wraps
