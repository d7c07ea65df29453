// One step of a bitonic sort.
__kernel void bitonic(__global int *keys, uint stage, uint pass)
{
    uint i = get_global_id(0), reach = 1 << pass;
    uint left = i % reach + i / reach * 2 * reach, right = left + reach;
    int a = keys[left], b = keys[right];
    bool rises = (i >> stage & 1) == 0;
    keys[left] = rises ? min(a, b) : max(a, b);
    keys[right] = rises ? max(a, b) : min(a, b);
}
