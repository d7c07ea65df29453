// Elements of an array are waited for one by one, in a loop that does other work.
// expect: waits <= 0.5
// expect: clean
__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    event_t ev[2];
    int total = 0;
    for (int step = 0; step < 2; step++) {
        ev[0] = async_work_group_copy(a, src + step * 64 + base, 32, 0);
        wait_group_events(1, ev); // expect: here 2 waits become one
        ev[1] = async_work_group_copy(b, src + 128 + base, 32, 0);
        wait_group_events(1, ev + 1);
        total += a[31 - me] * b[me] + n;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dst[base + me] = total;
}

__kernel void started_together(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32], c[32];
    event_t ev[3];
    ev[0] = async_work_group_copy(a, src, 32, 0);
    ev[1] = async_work_group_copy(b, src + 32, 32, 0);
    ev[2] = async_work_group_copy(c, src + 64, 32, 0);
    wait_group_events(1, &ev[0]); // expect: here 3 waits become one
    wait_group_events(1, &ev[1]);
    wait_group_events(1, &ev[2]);
    dst[get_global_id(0)] = a[n] + b[n] * c[n];
}

__kernel void picked_at_run_time(__global const int *src, __global int *dst, int n)
{
    __local int a[32], b[32];
    event_t ev[2];
    ev[n & 1] = async_work_group_copy(a, src, 32, 0);
    wait_group_events(1, ev + (n & 1)); // expect: here not a wait for one fixed event
    ev[0] = async_work_group_copy(b, src + 32, 32, 0);
    wait_group_events(1, ev);
    dst[get_global_id(0)] = a[n] + b[n];
}
