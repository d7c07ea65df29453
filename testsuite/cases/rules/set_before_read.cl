// Memory that is set before it matters, in ways that are easy to miss.
// expect: clean
typedef struct {
    int *target;
    int spare;
} Holder;

bool find(__global const int *in, int n, int *place)
{
    for (int i = 0; i < n; i++) {
        if (in[i] == 0) {
            *place = i;
            return true;
        }
    }
    return false;
}

__kernel void on_the_paths_that_matter(__global int *data, int n)
{
    int place, previous, kind, late, copied;
    if (find(data, n, &place))
        data[0] = place;
    for (int i = 0; i < n; i++) {
        if (i > 0 || data[i])
            data[i] = previous;
        int kept = copied;
        previous = copied = data[i + 1];
        if (i)
            data[i + 2] = kept;
    }
    switch (n) {
    case 1:
    case 2:
        kind = 1;
        break;
    default:
        kind = 2;
    }
    for (int i = 0; i < 5000; i++)
        if (i == 2500)
            late = i;
    data[1] = kind + late;
}

__kernel void on_some_paths(__global int *data, int n)
{
    int value;
    if (n > 0)
        value = 1;
    data[0] = value; // expect: here possible, but not certain
}

__kernel void by_other_means(__global float *data)
{
    float cosine, four[4];
    int held, bits;
    float4 vector;
    Holder holder, copy;
    holder.target = &held;
    copy = holder;
    *copy.target = 1;
    vstore4((float4)(sincos(data[0], &cosine)), 0, four);
    vector.x = cosine;
    for (int i = 0; i < 4; i++)
        bits = bits << 8 | i;
    data[0] = four[3] + vector.x + held + bits;
}

__kernel void local_by_other_means(__global int *data, int n)
{
    __local int copied[64], strided[1000], chosen;
    event_t done = async_work_group_copy(copied, data, 64, 0);
    wait_group_events(1, &done);
    for (int i = get_local_id(0); i < 1000; i += get_local_size(0))
        strided[i] = i;
    if (get_local_id(0) == 77)
        chosen = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = copied[5] + strided[999] + chosen;
}

__kernel void queue_of_the_last_round(__global int *data, int rounds)
{
    __local int queue[64], count;
    int l = get_local_id(0);
    if (l == 0)
        count = 0;
    for (int round = 0; round < rounds; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = l; i < count; i += 64)
            data[i] += queue[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        queue[l] = data[l];
        if (l == 0)
            count = 64;
    }
}
