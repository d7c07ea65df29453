// A neighbour reads the cell between barriers, so it has to be in memory then.
// expect: unchanged
__kernel void k(__global int *cells, __global int *seen, int n)
{
    int id = get_local_id(0), next = (id + 1) % get_local_size(0), sum = 0;
    for (int j = 0; j < n; j++) {
        cells[id] += j;
        barrier(CLK_GLOBAL_MEM_FENCE);
        sum += cells[next];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    seen[id] = sum;
}
