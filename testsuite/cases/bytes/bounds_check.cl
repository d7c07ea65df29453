// The last work-item's chunk is cut short by a check in the body, in each of its usual forms.
// expect: occurs 4 int clrw_count
// expect: remark if a test finds no overlap
// expect: loads <= 0.1
// expect: stores <= 0.1
__kernel void k(__global const uchar *in, __global uchar *out, uint total, uint chunk,
                __global uint *sums)
{
    uint start = get_global_id(0) * chunk, sum = 0;
    for (uint i = 0; i < chunk; i++) {
        if (start + i >= total)
            break;
        sum = sum * 3 + in[start + i];
    }
    for (uint i = 0; i < chunk; i++) {
        uint at = start + i;
        if (at < total)
            out[at] = in[at] + 1;
    }
    for (uint i = 0; i < chunk; i++)
        sum = sum * 5 + (start + i >= total ? 7 : in[start + i]);
    for (uint at = start;; at++) {
        if (at >= start + chunk)
            break;
        if (total <= at)
            continue;
        sum = sum * 7 + in[at];
    }
    sums[get_global_id(0)] = sum;
}
