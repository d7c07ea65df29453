// Loops whose accesses are not certain, or whose order matters.
// expect: unchanged

__kernel void meets(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) { // expect: here it holds a barrier
        out[i] = in[i];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void fenced(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) { // expect: here a volatile access, a fence or a lock
        out[i] = in[i];
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void open_ended(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; in[i]; i++) // expect: here its number of iterations is not known on entry
        out[i] = 1;
}

__kernel void search(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    int i = 0;
    while (((__global uchar *)in)[i]) // expect: here it may stop early
        i++;
    *out = i;
}

__kernel void some_stores(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here the store is not certain to happen
        if (i * i & 4)
            out[i] = 1;
}

__kernel void some_reads(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here the read is not certain to happen
        if (i * i & 4)
            sum += in[i];
    *out = sum;
}

__kernel void some_updates(__global uint *in, __global uint *out, int n)
{
    in += get_global_id(0) * n, out += get_global_id(0) * n;
    for (int i = 0; i < n; i++) // expect: here so the cell may be another work-item's
        if (i * i & 4)
            *out += i;
}
