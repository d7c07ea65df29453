// How far a loop can be unrolled before its arithmetic chokes a compiler.
//
// NVIDIA's compiler follows each path through a chain of arithmetic on its own. Where a turn uses
// its last result twice, as checksums do, the paths double each turn, and 64 turns never compile.
#ifndef PASSES_ANALYSIS_CHAINS_H
#define PASSES_ANALYSIS_CHAINS_H

#include "passes/front/unit.h"

// How many turns may form one chain: from 1 to `most`. This errs towards few.
int chainable_turns(const Node *loop, int most);

#endif
