// Whether a plan pays on a GPU.
#ifndef PASSES_LOOPS_COST_H
#define PASSES_LOOPS_COST_H

#include "passes/loops/plan.h"

enum { LEAST_BYTES = 32 }; // that a loop must read for widening to pay

// Drops the wide streams that would gain nothing. Their elements may still be batched.
void drop_unprofitable(AccessPlan *plan);
// Drops all streams, unless one of them is worth a fast path.
void drop_unless_worthwhile(AccessPlan *plan);
// Whether neighbouring work-items seem to access the same bytes.
bool stream_is_shared(const Stream *stream);
// In a counted loop: the variable that tells how far apart neighbours are, if it is worth testing
// that it is at least `*least`; or NULL.
const Decl *spacing_to_test(const AccessPlan *plan, const Stream *stream, int64_t *least);
// What an iteration costs, in nodes.
int64_t iteration_cost(const AccessPlan *plan);

#endif
