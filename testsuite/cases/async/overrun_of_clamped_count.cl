// expect: unchanged
__kernel void least(__global const float *src, int w)
{
    __local float tile[64];
    event_t ready = async_work_group_copy(tile, src, min(w, 64) * sizeof(float), 0); // expect: finding copy-overrun here
    wait_group_events(1, &ready);
}

__kernel void clamped(__global float *dst, int w)
{
    __local float tile[64];
    event_t sent = async_work_group_copy(dst, tile, 4 * clamp(w, 0, 64), 0); // expect: finding copy-overrun here
    wait_group_events(1, &sent);
}

__kernel void chosen(__global const float *src, int w)
{
    __local float tile[64];
    int count = w < 64 ? w : 64;
    event_t ready = async_work_group_copy(tile, src, count * sizeof(float), 0); // expect: finding copy-overrun here
    wait_group_events(1, &ready);
}
