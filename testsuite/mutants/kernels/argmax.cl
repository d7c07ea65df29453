// The first of the largest values of each row.
__kernel void argmax(__global const float *in, __global int *place, __global float *value, int n)
{
    __global const float *row = in + get_global_id(0) * n;
    float best = -INFINITY;
    int where = -1;
    for (int i = 0; i < n; i++) {
        if (row[i] > best) {
            best = row[i];
            where = i;
        }
    }
    place[get_global_id(0)] = where;
    value[get_global_id(0)] = best;
}
