// Declared variables and arrays that are accessed as an incompatible type.
//
// As in clang, bytes, vectors, unions and may_alias types are compatible with everything. Only the
// casts in the main file's functions, and in included kernels, are looked at.
#ifndef PASSES_ANALYSIS_PUNNING_H
#define PASSES_ANALYSIS_PUNNING_H

#include "passes/front/unit.h"

typedef struct {
    const Node *cast;
    Decl *variable;
    const Type *held, *accessed;
    bool may_change_results; // false for local memory that barriers may divide between two uses
} Pun;

const GPtrArray *unit_puns(Unit *unit); // of Pun
// Whether it declares such a variable, or may be given a pointer into one. What it computes then
// depends on the optimiser, which any edit may sway.
bool function_puns(Decl *function);

#endif
