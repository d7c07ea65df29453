// Operators that can take a work-item's own place in its group out of a value again.
#ifndef PASSES_ANALYSIS_UNIFORM_OPERATORS_H
#define PASSES_ANALYSIS_UNIFORM_OPERATORS_H

#include "passes/front/unit.h"

// The dimension that a call such as get_local_id() names with a literal, or -1.
int call_dimension(const Node *call);

// Whether a binary operator or a compound assignment may give all work-items one result though an
// operand differs between them, or `both` do: `id - local_id`, `id / 64`, `id &= ~63`.
bool operator_may_cancel(const Node *node, bool both);

#endif
