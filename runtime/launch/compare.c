#include "runtime/launch/compare.h"

#include <math.h>
#include <string.h>

// Numbers floats in the order of their values, so that neighbours differ by one.
static guint64 rank(NumberType type, const void *bytes)
{
    guint64 sign = (guint64)1 << (8 * number_size(type) - 1);
    guint64 bits = number_load_bits(type, bytes);
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

bool numbers_agree(NumberType type, const void *first, const void *second, Tolerance tolerance)
{
    if (number_load_bits(type, first) == number_load_bits(type, second))
        return true;
    if (!number_is_real(type) || (tolerance.ulps == 0 && tolerance.relative == 0))
        return false;
    Number a = number_load(type, first);
    Number b = number_load(type, second);
    if (!isfinite(a) || !isfinite(b))
        return isnan(a) && isnan(b);
    guint64 low = MIN(rank(type, first), rank(type, second));
    guint64 high = MAX(rank(type, first), rank(type, second));
    return high - low <= tolerance.ulps ||
           fabsl(a - b) <= tolerance.relative * fmaxl(1, fmaxl(fabsl(a), fabsl(b)));
}

Difference compare_memory(ElementType type, const guint8 *expected, const guint8 *found,
                          size_t size, Tolerance tolerance)
{
    Difference difference = {0};
    if (memcmp(expected, found, size) == 0)
        return difference;
    size_t width = number_size(type.number);
    for (size_t at = 0; at + width <= size; at += width) {
        if (numbers_agree(type.number, expected + at, found + at, tolerance) ||
            at % type.size / width >= type.lanes)
            continue;
        if (difference.count++ == 0) {
            difference.offset = at;
            memcpy(difference.expected, expected + at, width);
            memcpy(difference.found, found + at, width);
        }
    }
    return difference;
}
