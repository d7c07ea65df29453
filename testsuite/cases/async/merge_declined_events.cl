// expect: clean
// expect: unchanged
// flags: -DFIRST=0
__kernel void rows_of_events(__global const int *src, __global int *dst, int n)
{
    __local int a[2][32], b[2][32];
    event_t ev[2][2];
    int total = 0;
    ev[0][0] = async_work_group_copy(a[0], src, 32, 0);
    ev[0][1] = async_work_group_copy(b[0], src + 32, 32, 0);
    for (int i = 0; i < 4; i++) {
        int cur = i & 1;
        if (i < 3) {
            ev[cur ^ 1][0] = async_work_group_copy(a[cur ^ 1], src + i * 64 + 64, 32, 0);
            ev[cur ^ 1][1] = async_work_group_copy(b[cur ^ 1], src + i * 64 + 96, 32, 0);
        }
        wait_group_events(2, &ev[cur][0]);
        total += a[cur][n] * b[cur][n];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[get_global_id(0)] = total;
}

__kernel void start_from_a_macro(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    event_t ev[4];
    ev[FIRST] = async_work_group_copy(a, src, 32, 0);
    ev[FIRST + 1] = async_work_group_copy(b, src + 32, 32, 0);
    wait_group_events(2, &ev[FIRST]);
    dst[get_global_id(0)] = a[n] + b[n];
}

__kernel void constant_events(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    const event_t first = async_work_group_copy(a, src, 32, 0);
    wait_group_events(1, (event_t *)&first); // expect: here its event is const
    const event_t second = async_work_group_copy(b, src + 32, 32, 0);
    wait_group_events(1, (event_t *)&second);
    dst[get_global_id(0)] = a[n] + b[n];
}
