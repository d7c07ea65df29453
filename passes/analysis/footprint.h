// The global and local memory that code may touch, by root. It errs on the side of touching.
#ifndef PASSES_ANALYSIS_FOOTPRINT_H
#define PASSES_ANALYSIS_FOOTPRINT_H

#include "passes/analysis/roots.h"

typedef struct {
    Roots roots;
    unsigned spaces;
    bool reads, writes;
    bool is_copy;   // made by a copy, not by a work-item
    bool in_callee; // so it may reach program-scope variables too
} Reach;

// Of Reach.
typedef GPtrArray Footprint;

typedef enum { DISTINCT_ARGUMENTS, ALIASED_ARGUMENTS } Aliasing;

const Footprint *node_footprint(const Node *node);
// The same, less what its copies move.
const Footprint *work_item_footprint(const Node *node);
// What work-items may have touched since their last barrier, as they reach the statement.
const Footprint *footprint_before(const Node *statement);
// What they may touch after it, before their next barrier.
const Footprint *footprint_after(const Node *statement);

// Whether one may write what the other touches.
bool footprints_conflict(const Footprint *a, const Footprint *b, Aliasing aliasing);
// The same, for what the copies in `copies` move, leaving out the reads of their arguments.
bool copies_conflict(const Node *copies, const Footprint *b, Aliasing aliasing);
bool footprint_writes(const Footprint *footprint, Space space);

#endif
