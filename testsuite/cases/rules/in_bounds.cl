// Indices that fit, in the launches and with the arguments that the author meant.
// expect: clean
typedef struct {
    int count;
    int values[1];
} List;

__kernel void group_fits(__global int *data)
{
    __local int tile[10 + 2];
    int l = get_local_id(0);
    tile[l + 2] = data[l];
    if (l < 2)
        tile[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l + 128 < get_local_size(0))
        data[l] = tile[l + 128];
    data[l] = tile[11 - l];
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void arguments_fit(__global int *data, int n)
{
    __local int few[8];
    int small[2];
    if (get_local_id(0) < n)
        few[get_local_id(0)] = 0;
    for (int i = 0; i < 100 && i < n; i++)
        small[i] = i;
    for (int i = 0; i < 100; i++) {
        if (!data[i])
            break;
        small[i] = i;
    }
}

__kernel void rows_and_tails(__global List *list)
{
    int square[2][2];
    int *end = &square[1][2];
    for (int i = 0; i < 4; i++)
        square[0][i] = i; // expect: here a row has 2 elements
    list->values[3] = end[-1];
}
