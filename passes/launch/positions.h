// The addresses and comparisons of a kernel's body, in terms of its ids and parameters.
#ifndef PASSES_LAUNCH_POSITIONS_H
#define PASSES_LAUNCH_POSITIONS_H

#include "passes/launch/lanes.h"
#include "passes/values/linear.h"

typedef struct {
    const Atom *ids[3];
    GHashTable *values, *spreads; // private
} Positions;

Positions *find_positions(const Lanes *lanes);
// For the cost model only: it also sees into loops that seem to run once.
Positions *estimate_positions(const Lanes *lanes);
// Libraries give a work-item a loop over a number of rows that a macro sets, often to 1.
bool loop_runs_once(const Node *loop);

// The address of an object in a buffer, or the value of a comparison's operand; may be unknown.
// Even where its provisos fail, it is right modulo 2^32. In a serial statement it is an estimate.
const Linear *position_of(const Positions *positions, const Node *node);
// The pointer argument of a vloadN() or vstoreN(), whose position is the address moved; else NULL.
const Node *moved_pointer(const Node *node);
// Along which a value varies in ways that its ids do not show.
Spread hidden_spread(const Positions *positions, const Linear *value);

// Whether `code` defines or changes a variable that `node` names.
bool changes_operands(const Node *code, const Node *node);

#endif
