// Accesses that would have to cross others, where no test can tell that they do not meet.
// expect: unchanged

__kernel void scatter(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here this store may overlap the bytes
        out[in[i]] = i;
}

__kernel void gather(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    uint at = 0;
    for (int i = 0; i < n; i++) // expect: here this read may overlap the stores
        out[i] = at = in[at];
}

__kernel void two_behind(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 2; i < n; i++) // expect: here this access reaches the same bytes
        out[i] = out[i - 2] + 1;
}

__kernel void two_rows_behind(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 2; i < n; i++) // expect: here this access reaches the same bytes
        out[i * n] = out[(i - 2) * n];
}

__kernel void divided_start(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    uint sum = 0;
    for (int i = 0; i < n; i++) { // expect: here its address cannot be computed in advance
        sum += in[i];
        if (sum & 1) {
            int part = 64 / n; // the element is the same only if this is not negative
            sum += in[i + (long)(uint)part - part];
        }
    }
    *out = sum;
}
