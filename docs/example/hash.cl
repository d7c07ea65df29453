#include "fnv.h"

// Each work-item hashes one record.
__kernel void hash(__global const uchar *records, uint size, __global uint *hashes)
{
    __global const uchar *record = records + get_global_id(0) * size;
    uint h = FNV_BASIS;
    for (uint i = 0; i < size; i++)
        h = (h ^ record[i]) * FNV_PRIME;
    hashes[get_global_id(0)] = h;
}
