// A work-item's own id reaches a copy through a lane, a field or a helper.
// expect: unchanged
typedef struct {
    int group, item;
} Place;

int scaled(int index, int scale)
{
    return index * scale;
}

void fetch(__local int *tile, __global const int *src, int2 at)
{
    event_t ready = async_work_group_copy(tile, src + at.x, 32, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

void fetch_from(__local int *tile, __global const int *src)
{
    event_t ready = async_work_group_copy(tile, src, 32, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

__kernel void lane(__global const int *src, int n)
{
    __local int tile[32];
    int2 me = (int2)(get_local_id(0), get_local_id(1));
    if (me.y == 0) {
        event_t ready = async_work_group_copy(tile, src, 32, 0); // expect: finding divergent-async here
        wait_group_events(1, &ready);
    }
}

__kernel void lane_of_a_sum(__global const int *src, int n)
{
    __local int tile[32];
    int2 id;
    id.s0 = get_global_id(0);
    id.s1 = n;
    int2 at = id * 2 + (int2)(n, 1);
    event_t ready = async_work_group_copy(tile, src + at.x, 32, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

__kernel void field(__global const int *src, int n)
{
    __local int tile[32];
    Place place = {get_group_id(0), get_local_id(0)};
    event_t ready = async_work_group_copy(tile, src + place.item, 32, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

__kernel void own_record(__global const int *src, __global const int2 *ranges)
{
    __local int tile[32];
    int2 range = ranges[get_global_id(0)];
    event_t ready = async_work_group_copy(tile, src, range.y, 0); // expect: finding divergent-async here
    wait_group_events(1, &ready);
}

__kernel void through_helpers(__global const int *src, int n)
{
    __local int a[32], b[32];
    fetch(a, src, (int2)(get_local_id(0), n));
    fetch_from(b, src + scaled(get_global_id(0), 4));
}
