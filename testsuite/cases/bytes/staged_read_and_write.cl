// Counts and alignments differ within a group, so some work-items only help the others.
// flags: --enable stage-local
// expect: remark loop staged
// expect: has clrw_gather(clrw_in_part_words
// expect: has clrw_scatter(clrw_out_part_words
// expect: loads <= 0.1
// expect: stores <= 0.1
__kernel void k(__global const uchar *in, __global uchar *out, uint n, uint spread)
{
    size_t id = get_global_id(1) * get_global_size(0) + get_global_id(0);
    uint count = n - id % 3 * spread, key = id;
    for (uint i = 0; i < count; i++) {
        key = key * 69069 + 1;
        out[id * n + i] = in[id * n + i] ^ key >> 24;
    }
}
