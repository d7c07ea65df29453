// Sites that --choose turns off.
// flags: --choose widen-loads@8:5=off --choose widen-loads@15:5=off
// expect: unchanged

__kernel void in_loop(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++) // expect: here its choice is 'off'
        sum += in[i];
}

__kernel void in_run(__global const uchar *in, int n)
{
    uint sum = 0;
    for (int i = 0; i < 16; i++) // expect: here its choice is 'off'
        sum += in[i];
}
