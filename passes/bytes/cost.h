// Whether widening pays on a GPU, and in what steps.
#ifndef PASSES_BYTES_COST_H
#define PASSES_BYTES_COST_H

#include "passes/bytes/plan.h"

// Drops the streams that would gain nothing.
void drop_unprofitable(Plan *plan);

// How a loop's fast path is cut up, in turns.
typedef struct {
    int step;    // loaded and stored at once
    int granule; // run without a test of how many are left
    int least;   // below this, the original loop is as fast
} Pace;

// `bytes` is what the widest stream moves in a step.
Pace loop_pace(const Plan *plan, int bytes);
int preferred_step_bytes(const Plan *plan);

#endif
