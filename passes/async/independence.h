// Whether copies and waits may be rearranged at all, and across which statements.
#ifndef PASSES_ASYNC_INDEPENDENCE_H
#define PASSES_ASYNC_INDEPENDENCE_H

#include "passes/analysis/trace.h"
#include "passes/async/families.h"
#include "passes/config/guard.h"

// Why the family's copies and waits cannot be rearranged at all, or NULL.
const char *family_obstacle(const Family *family);
// Whether the statement only computes and reads, so that copies can finish on either side of it.
bool statement_is_quiet(const Node *statement);
// Whether the statement is one copy, with arguments that only compute and read.
bool statement_copy(const Node *statement, Copy *copy);

// The guard, to stand at `place`, on which the statements `first` to `last` keep their meaning, and
// a trace of them in this mode holds.
Guard copies_guard(const Node *place, const Node *first, const Node *last, NumberMode numbers);

#endif
