// The branches that one path has chosen, and which of them may contradict each other unseen.
//
// The constraints know nothing of floats, masks or most built-ins, so a path may take `x > 0.5f`
// and also `x <= 0.5f`. A fault that only such paths show is not reported.
#ifndef PASSES_PATHS_CHOICES_H
#define PASSES_PATHS_CHOICES_H

#include "passes/values/symbols.h"

typedef struct Choices Choices;

// Two branches on the same variable, and the ways that they went.
typedef struct {
    const Node *earlier, *later;
    bool earlier_way, later_way;
} Doubt;

Choices *choices_new(Arena *arena);
void choices_add(Choices *choices, const Node *branch, Value test, bool way);

bool choices_are_sure(const Choices *choices);
// Of Doubt: those of the path so far, copied into `arena`.
GPtrArray *choices_doubts(const Choices *choices, Arena *arena);
// Takes out of `doubts` those that this path does without.
void choices_dispel(const Choices *choices, GPtrArray *doubts);

#endif
