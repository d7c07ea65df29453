__kernel void argmax(__global const float *in, __global int *place, __global float *value, int n)
{
    size_t id = get_global_id(0);
    float best = -INFINITY;
    int where = -1;
    for (int i = 0; i < n; i++) {
        float next = in[id * n + i];
        where = best < next ? i : where;
        best = best < next ? next : best;
    }
    place[id] = where;
    value[id] = best;
}
