// Whether two versions of a kernel left the same contents in a buffer.
#ifndef RUNTIME_LAUNCH_COMPARE_H
#define RUNTIME_LAUNCH_COMPARE_H

#include "runtime/launch/element.h"

// Floats agree if they are within any bound. All zeros means bit for bit.
typedef struct {
    guint64 ulps;
    double relative; // of the larger value, or of 1 if both are smaller
    double absolute; // if infinite, any two floats agree
    bool nans_agree; // whatever their bits, as they do under any bound
} Tolerance;

typedef struct {
    guint64 count; // of numbers that differ; the other fields describe the first
    unsigned argument;
    size_t offset; // in bytes
    guint8 expected[8], found[8];
    // Of all that differ.
    bool is_gross; // some are not finite floats that differ in their last bits
    Tolerance needed;
    double largest_error;
} Difference;

bool numbers_agree(NumberType type, const void *first, const void *second, Tolerance tolerance);

// The unused lane of a 3-vector is not compared.
Difference compare_memory(ElementType type, const guint8 *expected, const guint8 *found,
                          size_t size, Tolerance tolerance);
// Adds the figures that are of all the numbers.
void difference_widen(Difference *all, const Difference *part);

#endif
