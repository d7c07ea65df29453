// Each product reaches a sum by a way that a fast path would change, so NVIDIA's compiler would fuse
// the two in one version only.
// expect: unchanged
float times(float a, float b)
{
    return a * b;
}

float plus(float a, float b)
{
    return a + b;
}

__kernel void carried(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) // expect: here fuse this product
        out[j] = (out[j - 1] + in[j]) * 0.3f;
}

__kernel void read_into_variable(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) { // expect: here fuse this product
        float last = out[j - 1];
        out[j] = (last + in[j]) * 0.3f;
    }
}

__kernel void stored_from_variable(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) { // expect: here fuse this product
        float next = out[j - 1] + in[j];
        next *= 0.3f;
        out[j] = next;
    }
}

__kernel void cast_and_choice(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) // expect: here fuse this product
        out[j] = (float)-(j & 1 ? (out[j - 1] - in[j]) * 0.3f : out[j - 1]);
}

__kernel void helpers(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) // expect: here fuse this product
        out[j] = times(plus(out[j - 1], in[j]), 0.3f);
}

__kernel void cell(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) { // expect: here fuse this product
        float sum = out[0];
        sum += in[j];
        out[0] = sum * 0.3f;
    }
}

__kernel void same_iteration(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) { // expect: here fuse this product
        out[j] *= 0.3f;
        in[j] = 0;
        out[j] += 1;
    }
}

__kernel void variable(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    float mean = 0;
    for (int j = 1; j < n; j++) { // expect: here fuse this product
        float last = mean;
        mean = (last + in[j]) * 0.3f;
    }
    out[0] = mean;
}

__kernel void array(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    float means[2] = {0, 0};
    for (int j = 1; j < n; j++) // expect: here fuse this product
        means[0] = (means[0] + in[j]) * 0.3f;
    out[0] = means[0];
}

__kernel void hoisted(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 1; j < n; j++) { // expect: here fuse this product
        float first = scale[0];
        float bias = first * scale[1];
        out[j] = in[j] + bias;
    }
}

__kernel void alternating(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 0; j < n; j++) // expect: here fuse this product
        out[j] = (j & 1 ? -1.0f : 1.0f) * out[j] + in[j] * 0.3f;
}

__kernel void ramp(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int j = 0; j < n; j++) // expect: here fuse this product
        out[j] = j % 4 * 0.3f + in[j];
}

__kernel void beside_constants(__global float *in, __global float *out, __global float *scale, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    float mean = 0;
    for (int j = 1; j < n; j++) // expect: here fuse this product
        mean = (mean + 0.3f * 0.7f) * in[j];
    out[0] = mean;
}
