// These products meet their sums in the same way with or without a fast path.

__kernel void k(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) // expect: here loop widened
        out[j] = (out[j - 1] + in[j] * 0.7f) * 0.3f;
    for (int j = 1; j < n; j++) { // expect: here loop widened
        float next = in[j] * 0.3f;
        next += out[j - 1];
        out[j] = next;
    }
    for (int j = 1; j < n; j++) { // expect: here loop widened
        float part = in[j] * scale[0];
        out[j] = part + scale[0] * scale[1] + part;
    }
}
