// The numbers that a traced value takes over all the iterations of a region.
#ifndef PASSES_LOOPS_EXTENTS_H
#define PASSES_LOOPS_EXTENTS_H

#include "passes/loops/plan.h"

// From `low` - fall * (iterations - 1), it is `width` + (rise + fall) * (iterations - 1) wide. If
// there is a `pitch`, all that is repeated `times` times, each that far from the last.
typedef struct {
    const Linear *low; // NULL if the value has no such form
    int64_t width, rise, fall;
    const Linear *pitch;
    const Linear *times; // NULL for once an iteration
} Extent;

Extent linear_extent(const AccessPlan *plan, const Linear *value);
// The one pointer that an address starts from, or NULL.
const Atom *address_root(const Linear *address);
// The counter that an atom is, or is a quotient of; or NULL.
const Atom *atom_counter(const Atom *atom);

#endif
