__kernel void search(__global const int *sorted, __global const int *keys, __global int *found, int n)
{
    int key = keys[get_global_id(0)], low = 0;
    for (int high = n; low < high;) {
        int middle = low + (high - low) / 2;
        bool is_before = sorted[middle] < key;
        high = is_before ? high : middle;
        low = is_before ? middle + 1 : low;
    }
    found[get_global_id(0)] = low >= n || sorted[low] != key ? -1 : low;
}
