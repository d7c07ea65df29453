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

static Tolerance distance(NumberType type, const void *first, const void *second)
{
    Number a = number_load(type, first);
    Number b = number_load(type, second);
    guint64 low = MIN(rank(type, first), rank(type, second));
    guint64 high = MAX(rank(type, first), rank(type, second));
    return (Tolerance){.ulps = high - low,
                       .relative = (double)(fabsl(a - b) / fmaxl(1, fmaxl(fabsl(a), fabsl(b))))};
}

bool numbers_agree(NumberType type, const void *first, const void *second, Tolerance tolerance)
{
    if (number_load_bits(type, first) == number_load_bits(type, second))
        return true;
    if (!number_is_real(type))
        return false;
    Number a = number_load(type, first);
    Number b = number_load(type, second);
    bool has_bounds = tolerance.ulps != 0 || tolerance.relative != 0 || tolerance.absolute != 0;
    if (isinf(tolerance.absolute) || (has_bounds && fabsl(a - b) <= tolerance.absolute))
        return true;
    if (!has_bounds || !isfinite(a) || !isfinite(b))
        return (has_bounds || tolerance.nans_agree) && isnan(a) && isnan(b);
    Tolerance apart = distance(type, first, second);
    return apart.ulps <= tolerance.ulps || apart.relative <= tolerance.relative;
}

void difference_widen(Difference *all, const Difference *part)
{
    all->is_gross = all->is_gross || part->is_gross;
    all->needed.ulps = MAX(all->needed.ulps, part->needed.ulps);
    all->needed.relative = MAX(all->needed.relative, part->needed.relative);
    all->largest_error = MAX(all->largest_error, part->largest_error);
}

// Terms that cancel leave their rounding in a small result, so an error is judged against the
// largest result. Up to about 8 bits of a float are its last.
static double rounding_error(NumberType type, const guint8 *expected, size_t size)
{
    double largest = 1;
    for (size_t at = 0; at + number_size(type) <= size; at += number_size(type)) {
        double value = fabs((double)number_load(type, expected + at));
        largest = isfinite(value) ? MAX(largest, value) : largest;
    }
    return largest * (type == NUMBER_HALF ? 0x1p-8 : type == NUMBER_FLOAT ? 0x1p-15 : 0x1p-40);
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
        if (difference.is_gross)
            continue;
        double error = (double)fabsl(number_load(type.number, expected + at) -
                                     number_load(type.number, found + at));
        Difference one = {.is_gross = !number_is_real(type.number) || !isfinite(error),
                          .needed = distance(type.number, expected + at, found + at),
                          .largest_error = error};
        difference_widen(&difference, &one);
    }
    if (difference.count && !difference.is_gross)
        difference.is_gross =
            difference.largest_error > rounding_error(type.number, expected, size);
    return difference;
}
