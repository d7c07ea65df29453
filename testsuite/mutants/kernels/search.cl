// A binary search for the first element that is not less than a key.
__kernel void search(__global const int *sorted, __global const int *keys, __global int *found, int n)
{
    int key = keys[get_global_id(0)], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    found[get_global_id(0)] = low < n && sorted[low] == key ? low : -1;
}
