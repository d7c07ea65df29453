// How many turns of a loop with no known end are worth running.
//
// A few show a prologue and a triple buffer. A test such as `i == 7` or `i % 16` changes later,
// which is foreseen from how its operands move from one turn to the next.
#ifndef PASSES_ANALYSIS_HORIZON_H
#define PASSES_ANALYSIS_HORIZON_H

#include "passes/front/unit.h"

enum { FEWEST_OPEN_TURNS = 5, MOST_OPEN_TURNS = 40 };

typedef struct Horizon {
    struct Horizon *outer;
    int turn, wanted;
    const Node *beyond;    // a test that steers events, and changes after the most that are run
    GHashTable *sightings; // private
} Horizon;

Horizon *horizon_new(Arena *arena, Horizon *outer);
// A binary operator, or a `case` as OP_EQ, has met two numbers within these loops.
void horizon_observe(Arena *arena, Horizon *innermost, const Node *node, Operator op, int64_t left,
                     int64_t right);

#endif
