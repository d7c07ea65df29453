__kernel void bitonic(__global int *keys, uint stage, uint pass)
{
    uint i = get_global_id(0), reach = 1 << pass;
    uint left = (i & (reach - 1)) + (i >> pass) * 2 * reach;
    int a = keys[left], b = keys[left + reach];
    if ((a > b) != (i >> stage & 1)) {
        keys[left] = b;
        keys[left + reach] = a;
    }
}
