// The pairs of accesses to local memory that clash in a rehearsal.
#ifndef PASSES_RULES_RACES_H
#define PASSES_RULES_RACES_H

#include "passes/group/rehearsal.h"

typedef struct {
    Touch store, other;
    bool is_sure; // that both accesses can be made in one launch
} Race;

// Of Race, to be freed: for each pair of places, the surest with the lowest work-items.
GArray *find_races(const Rehearsal *rehearsal);
// Whether a work-item reads what it has not stored itself, while all that its array holds is being
// stored. The work-item that stores there may be one that has not been run.
bool may_hide_race(const Rehearsal *rehearsal);

#endif
