// Getters: helpers such as `uint load32(p) { return p[0] | p[1] << 8 | ...; }`. A fast path spells
// their one expression out where they are called, so that their reads can join its streams.
#ifndef PASSES_LOOPS_GETTERS_H
#define PASSES_LOOPS_GETTERS_H

#include "passes/edit/expression.h"

// The expression that the call returns, if it would mean the same in the call's place; or NULL.
const Node *getter_value(const Node *call);
// A speller for that expression, in which the arguments stand for the parameters.
Speller *getter_speller(Speller *caller, const Node *call);
// Makes the caller put the expression, as `getter` now spells it, for the call.
void replace_getter(Speller *caller, const Node *call, Speller *getter);

#endif
