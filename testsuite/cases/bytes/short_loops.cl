// A loop too short to widen runs a number of iterations that is computed in advance. That must be exact,
// and the test that ends the loop must still have its effects.
// expect: occurs 4 CLRW_FEW(clrw_count
__kernel void counted(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    int i;
    for (i = 2; i < n; i++) {
        h = h * 31 + p[i];
        if (h & 1)
            continue;
        h += 7;
    }
    out[get_global_id(0)] = h + i;
}

__kernel void falling(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    while (n-- > 0)
        h = h * 31 + *p++;
    out[get_global_id(0)] = h + n;
}

// The index wraps before it meets the end.
__kernel void narrow(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    uchar end = 250 + n;
    for (uchar i = 250; i != end; i++)
        h = h * 31 + *p++;
    out[get_global_id(0)] = h;
}

// With n = 6, the test would wrap just as the gap closes, and the loop would never end.
__kernel void wraps_at_end(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    for (int i = 0; (uchar)(i + 250) < 250 + n % 6; i++)
        h = h * 31 + p[i];
    out[get_global_id(0)] = h;
}

__kernel void inclusive(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    for (int i = 0; i <= n; i++)
        h = h * 31 + p[i];
    out[get_global_id(0)] = h;
}

__kernel void by_twos(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    for (int i = 0; i < n; i += 2)
        h = h * 31 + p[i] * 3 + p[i + 1];
    out[get_global_id(0)] = h;
}

__kernel void tested_after(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    int i = 0;
    do
        h = h * 31 + p[i];
    while (++i < n);
    out[get_global_id(0)] = h;
}

__kernel void two_limits(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    for (int i = 0; i < n && i < n / 2; i++)
        h = h * 31 + p[i];
    out[get_global_id(0)] = h;
}

__kernel void checked(__global const uchar *in, int n, __global uint *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    uint h = 0;
    for (int i = 0;; i++) {
        if (i >= n) {
            h++;
            break;
        }
        h = h * 31 + p[i];
    }
    out[get_global_id(0)] = h;
}

// The store shortens the loop.
__kernel void limit_in_memory(__global uchar *in, int n, __global uint *out)
{
    __global uchar *p = in + get_global_id(0) * 600, *length = p + 3;
    *length = 9;
    for (int i = 0; i < *length; i++)
        p[i] = n & 7;
}

// NVIDIA's compiler hangs if it finds a distance between pointers to be constant.
// expect: has clrw_zero() + (long)(size_t)end - (long)(size_t)p
// expect: has b_.s0 - (clrw_zero() + a_.s0)
__kernel void stores_to_end(__global const uchar *in, int n, __global uchar *out)
{
    __global const uchar *p = in + get_global_id(0) * 600;
    __global uchar *q = out + get_global_id(0) * 600;
    for (__global const uchar *end = p + 128; p != end; p++) // expect: here loop widened
        *q++ = *p ^ n;
}
