// Two work-items write different fields of one struct, so a wide store would race.
// expect: unchanged
typedef struct { float a, b, c, d; } quad;
__kernel void k(__global quad *q)
{
    int id = get_global_id(0);
    if (id % 2 == 0) {
        q[id / 2].a = 1;
        q[id / 2].b = 2;
        q[id / 2].d = 4;
    } else {
        q[id / 2].c = 3;
    }
}
