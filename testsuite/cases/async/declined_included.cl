// Statements from another file are never edited.
// expect: finding missing-wait
// expect: remark not repaired: it is in an included file
// expect: remark not widened: it is in an included file
// expect: unchanged

__kernel void k(__global uchar *src, __global uchar *dst)
{
    __local uchar tile[512];
#include "fetch.clh"
    dst[0] = tile[0];
}
