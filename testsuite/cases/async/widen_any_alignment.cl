// Bytes in and shorts out, at every kind of offset and length.
// expect: occurs 2 = CLRW_COPY(
// expect: has tile[200] CLRW_ALIGNED
// expect: remark widened: it moves 16 bytes at a time
__kernel void k(__global const uchar *src, __global ushort *dst, int from, int to, int count)
{
    __local ushort tile[200];
    event_t in = async_work_group_copy((__local uchar *)tile + to, src + from, count, 0);
    wait_group_events(1, &in);
    event_t out = async_work_group_copy(dst + from, tile + (to + 1) / 2, max(count - 1, 0) / 2, 0);
    wait_group_events(1, &out);
}
