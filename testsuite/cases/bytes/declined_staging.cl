// Each loop has one reason not to be staged.
// flags: --enable stage-local
// expect: lacks clrw_gather
#define BEGIN {
#define PARAMETERS __global const uchar *in, int n, __global uint *sums

__kernel void body_from_macro(PARAMETERS) BEGIN
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here the start of the kernel
        sum += in[get_global_id(0) * n + i];
    *sums = sum;
}

// clrewrite off
__kernel void protected_start(PARAMETERS)
{
    uint sum = 0;
    // clrewrite on
    for (int i = 0; i < n; i++) // expect: here the start of the kernel
        sum += in[get_global_id(0) * n + i];
    *sums = sum;
}

__kernel void called(PARAMETERS)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here a function that others call
        sum += in[get_global_id(0) * n + i];
}

__kernel void caller(PARAMETERS)
{
    uint sum = 0;
    called(in, n, sums);
}

__kernel void backwards(PARAMETERS)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here no stream goes up
        sum += in[get_global_id(0) * n - i];
}

__kernel void numbered(PARAMETERS)
{
    uint sum = 0;
    sum = __COUNTER__;
    for (int i = 0; i < n; i++) // expect: here loop not staged: it uses __COUNTER__
        sum += in[get_global_id(0) * n + i];
}
