// Each site has one reason to be left alone.
// flags: -DT=uchar -DN=4
// expect: unchanged
#define SUM_AND_COUNT for (int i = 0; i < n; i++) sum += in[i]; n++
#define NEXT sum = sum * 3 + (sum >> 5 ^ sum << 7) * (sum | 3) + (sum >> 9 ^ sum << 11) * (sum | 5)
#define NEXT4 NEXT, NEXT, NEXT, NEXT
#define NEXT32 NEXT4, NEXT4, NEXT4, NEXT4, NEXT4, NEXT4, NEXT4, NEXT4
#define PAIR(i) (in[i] + in[i + 1] * N)

__global const T *row(__global const uchar *p) { return (__global const T *)p; }

__kernel void coalesced(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here which a GPU already combines
        sum += in[get_global_id(0) + i];
}

__kernel void heavy(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here computes so much for each byte
        sum += in[i], NEXT32;
}

__kernel void hint_in_macro(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    _Pragma("unroll 2")
    for (int i = 0; i < n; i++) // expect: here a pragma or attribute before it
        sum += in[i];
}

__kernel void protected_loop(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    // clrewrite off
    for (int i = 0; i < n; i++) // expect: here 'clrewrite off' region
        sum += in[i];
    // clrewrite on
}

__kernel void part_of_macro(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    SUM_AND_COUNT; // expect: here not one whole statement
}

__kernel void count_may_trap(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n && i < 100 / n; i++) // expect: here its count cannot be computed in advance
        sum += in[i];
}

__kernel void count_may_change(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < sums[0]; i++) // expect: here this store may change the count
        sums[sum] = ((__constant uchar *)table)[i], sum *= 3;
}

__kernel void local_type(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) { // expect: here it holds a label, a local type
        sum += in[i];
        typedef int Number;
        sum += (Number)1;
    }
}

__kernel void far_apart(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here too many bytes apart
        sum += in[i * 40];
}

__kernel void irregular(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here do not move by a constant number of bytes
        sum += in[i * n];
}

__kernel void sparse(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here it reads too few of the bytes
        sum += in[i * 12];
}

__kernel void scattered(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here it reads too few of the bytes
        sum += in[i * 4] + in[i * 4 + 41];
}

__kernel void stores_with_gaps(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here its stores leave gaps
        ((__global uchar *)sums)[i * 2] = i;
}

__kernel void search_skips_read(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) { // expect: here a test may end the loop, or skip the read
        if (sum == 77)
            break;
        sum += in[i];
    }
}

__kernel void search_stores(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) { // expect: here can only read ahead
        ((__global uchar *)sums)[i] = sum *= 3;
        if (sum == 77)
            break;
    }
}

__kernel void search_backwards(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    while (in[n]) // expect: here can only read ahead
        n--;
}

__kernel void search_strides(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    while (in[n]) // expect: here can only read ahead
        n += 5;
}

__kernel void update_without_load(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) { // expect: here this updates memory whose read has to stay
        __global uchar *out = (__global uchar *)sums;
        if (sum & 1)
            out[i] += 1;
        out[i] = sum *= 3;
    }
}

__kernel void update_without_store(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    while (++((__global uchar *)sums)[n]) // expect: here this updates memory whose store has to stay
        n++;
}

__kernel void open_do_while(__global const uchar *in, __constant int *table, int n, __global uint *sums)
{
    uint sum = 0;
    do // expect: here a do-while loop whose count is not known
        sum += *in;
    while (*in++);
}

__kernel void count_of_many_terms(__global const uchar *in, __global uint *out, long a, long b,
                                  long c, long d, long e, long f, long g, long h, long j, long k,
                                  long l, long m, long n)
{
    uint sum = 0;
    for (long i = 0; i + a + b + c + d + e + f < g + h + j + k + l + m + n; i++) // expect: here its count is too complex
        sum += in[i];
    *out = sum;
}
