// How many iterations of a loop with no known end are worth running.
//
// A few show a prologue and a triple buffer. A test such as `i == 7` or `i % 16` changes later,
// which is foreseen from how its operands move from one iteration to the next.
#ifndef PASSES_PATHS_ITERATION_BUDGET_H
#define PASSES_PATHS_ITERATION_BUDGET_H

#include "passes/front/unit.h"

enum { FEWEST_OPEN_ITERATIONS = 5, MOST_OPEN_ITERATIONS = 40 };

typedef struct IterationBudget {
    struct IterationBudget *outer;
    int iteration, wanted;
    const Node *beyond;    // a test that steers events, and changes after the most that are run
    GHashTable *sightings; // private
} IterationBudget;

IterationBudget *iteration_budget_new(Arena *arena, IterationBudget *outer);
// A binary operator, or a `case` as OP_EQ, has met two numbers within these loops.
void iteration_budget_observe(Arena *arena, IterationBudget *innermost, const Node *node,
                              Operator op, int64_t left, int64_t right);

#endif
