// Whether an access meets the memory of a copy, well enough to report it.
//
// Distinct roots are distinct buffers. Where the addresses leave it open, one of the work-items
// that get there must show it: the first, or if they are bounded the last or the middle one.
#ifndef PASSES_PATHS_OVERLAP_H
#define PASSES_PATHS_OVERLAP_H

#include "passes/analysis/copies.h"
#include "passes/paths/machine.h"

typedef struct {
    Location where;
    Value size;
    const Constraints *constraints; // what held when it was touched
} Region;

// What a side of the copy is sure to touch; `*extent` is the distance to its last byte.
Region copy_side(Machine *machine, const Copy *copy, const Value *arguments, bool is_written,
                 Value *extent);
bool regions_clash(Symbols *symbols, const Region *copied, const Region *touched);
// Whether they certainly share no byte.
bool regions_are_apart(Symbols *symbols, const Region *copied, const Region *touched);
// The extent where a clamp in its count takes hold, as in `min(n, 64)`; or 0.
int64_t largest_extent(Symbols *symbols, const Constraints *constraints, Value extent);

#endif
