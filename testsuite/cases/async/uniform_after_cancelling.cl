// Each offset starts from a work-item's own id, and ends the same for the whole group.
// expect: clean
#define FETCH(offset)                                                       \
    __local int tile[32];                                                   \
    event_t ready = async_work_group_copy(tile, src + (offset), 32, 0);     \
    wait_group_events(1, &ready);                                           \
    dst[get_global_id(0)] = tile[3]

__kernel void subtracted(__global const int *src, __global int *dst, int n)
{
    int me = get_local_id(0), x = me + n;
    x -= me;
    FETCH(x);
}

__kernel void pointer_moved_back(__global const int *src, __global int *dst, int n)
{
    src += get_global_id(0);
    src -= get_local_id(0);
    FETCH(0);
}

__kernel void coarsened(__global const int *src, __global int *dst, int n)
{
    size_t x = get_global_id(0), y = x, z = x, w = x;
    x /= 32;
    y >>= 5;
    z &= ~31;
    w ^= get_local_id(0);
    FETCH(x + y + z + w);
}

__kernel void added_back(__global const int *src, __global int *dst, int n)
{
    int me = get_local_id(0), x = n - me, left = n - me;
    x += me;
    FETCH(x + (left + me));
}

int group_start(int id, int me)
{
    return id - me;
}

int second(int ignored, int kept)
{
    return kept;
}

__kernel void in_helpers(__global const int *src, __global int *dst, int n)
{
    FETCH(group_start(get_global_id(0), get_local_id(0)) + second(get_local_id(0), n));
}

__kernel void other_lanes(__global const int *src, __global int *dst, int n)
{
    int2 me = (int2)(get_local_id(0), 0), id = (int2)(get_global_id(0), n);
    int2 corner = id - me, block = id / 32, reset = me, swapped = me.yx;
    int4 wide = (int4)(me.y, n, me);
    reset.x = 0;
    FETCH(id.y + corner.x + block.x + reset.x + swapped.x + wide.s1 + wide.w);
}
