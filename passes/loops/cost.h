// Whether widening pays on a GPU, and in what steps.
#ifndef PASSES_LOOPS_COST_H
#define PASSES_LOOPS_COST_H

#include "passes/loops/plan.h"

enum { LEAST_BYTES = 32 }; // that a loop must read for widening to pay

// The most bytes that an iteration moves any stream by.
int64_t widest_stride(const AccessPlan *plan);
// Drops the streams that would gain nothing.
void drop_unprofitable(AccessPlan *plan);

// How a loop's fast path is cut up, in iterations.
typedef struct {
    int step;            // loaded and stored at once
    int granule;         // run without a test of how many are left
    int least;           // below this, the original loop is as fast
    int least_unaligned; // and below this, unless the count is a multiple of `least`
} Pace;

// The fewest iterations that a fast path may be given: whole granules.
int least_count(Pace pace);
// `bytes` is what the widest stream moves in a step.
Pace loop_pace(const AccessPlan *plan, int bytes);
// Whether a step takes it up by a multiple of 16 bytes, each of them accessed in that step alone.
bool stream_is_dense(const Stream *stream, Pace pace);
bool plan_is_dense(const AccessPlan *plan, Pace pace);
// Whether neighbouring work-items seem to access the same bytes.
bool stream_is_shared(const Stream *stream);
// For the launches of a dense plan that need shifts.
Pace unaligned_pace(const AccessPlan *plan, Pace pace);
int preferred_step_bytes(const AccessPlan *plan);

#endif
