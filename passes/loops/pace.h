// How a loop's fast path is cut up into steps.
#ifndef PASSES_LOOPS_PACE_H
#define PASSES_LOOPS_PACE_H

#include "passes/loops/plan.h"

enum { WIDEST_STEP = 128 }; // in bytes

// In iterations.
typedef struct {
    int step;            // loaded and stored at once
    int granule;         // run without a test of how many are left
    int aligned;         // take every wide stream on by a multiple of 16 bytes
    int least;           // below this, the original loop is as fast
    int least_unaligned; // and below this, unless the count is a multiple of `least`
} Pace;

// How far a wide stream moves in a whole number of its periods.
int64_t stream_distance(const Stream *stream, int iterations);
// The most bytes of registers that an iteration takes for any stream.
int64_t widest_stride(const AccessPlan *plan);
// Whether a wide stream has elements that are smaller than a register.
bool plan_has_narrow_stream(const AccessPlan *plan);

// `bytes` is what the widest stream moves in a step.
Pace loop_pace(const AccessPlan *plan, int bytes);
// For the launches of a dense plan that need shifts, and for what is left after its whole steps.
Pace unaligned_pace(const AccessPlan *plan, Pace pace);
int preferred_step_bytes(const AccessPlan *plan);
// The fewest iterations that a fast path may be given: whole granules.
int least_count(Pace pace);
// Whether a step takes it up by a multiple of 16 bytes, each of them accessed in that step alone.
bool stream_is_dense(const Stream *stream, Pace pace);
// Whether streams that are not aligned move in aligned pieces all the same. That gains nothing on
// loads of whole registers, which are then made one by one.
bool plan_shifts(const AccessPlan *plan, Pace pace);
// Whether all its wide streams are.
bool plan_is_dense(const AccessPlan *plan, Pace pace);

#endif
