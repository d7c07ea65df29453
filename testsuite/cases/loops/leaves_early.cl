// The sum so far must reach memory on each way out, and the helper reads it from there.
// expect: unchanged
int over(__global const float *cell) { return *cell > 20; }
__kernel void k(__global const float *in, __global float *total, int n, int mode)
{
    int id = get_global_id(0);
    for (int j = 0; j < n; j++) {
        total[id] += in[id * n + j];
        if (mode == 0 && j == 45)
            return;
        if (mode == 1 && over(total + id))
            break;
    }
    total[id] *= 2;
}
