// One macro gives its event up, and the other swallows it.
// expect: finding missing-wait
#define FETCH(to, from) async_work_group_copy(to, from, 32, 0)
#define SEND(to, from) do { async_work_group_copy(to, from, 32, 0); } while (0)

__kernel void k(__global const int *src, __global int *dst, int n)
{
    __local int tile[32];
    size_t me = get_local_id(0), base = get_group_id(0) * 32;
    FETCH(tile, src + base + n);
    SEND(dst + base, tile);
}
