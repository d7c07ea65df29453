// Getters: helpers that only compute a value, in straight-line code. A fast path spells one out as
// a single expression where it is called, so that its reads can join the streams there.
//
//     uint load16(p) { uint low = p[0]; return low | p[1] << 8; }
//     load16(in + i)   becomes   ((uint)(((uint)bytes[i]) | bytes[i + 1] << 8))
#ifndef PASSES_LOOPS_GETTERS_H
#define PASSES_LOOPS_GETTERS_H

#include "passes/edit/expression.h"

// The body of the function that is called, if it would mean the same in the call's place; or NULL.
const Node *getter_value(const Node *call);
// A speller for that body, in which each variable stands for its value.
Speller *getter_speller(Speller *caller, const Node *call);
// Makes the caller put the returned value, as `getter` now spells it, for the call.
void replace_getter(Speller *caller, const Node *call, Speller *getter);

#endif
