// How far a loop can be unrolled before its arithmetic chokes a compiler.
//
// NVIDIA's compiler follows each path through a chain of arithmetic on its own. Where an iteration
// uses its last result twice, as checksums do, the paths double each iteration, and 64 iterations
// never compile.
#ifndef PASSES_LOOPS_UNROLL_LIMIT_H
#define PASSES_LOOPS_UNROLL_LIMIT_H

#include "passes/front/unit.h"

// How many iterations may form one chain: from 1 to `most`. This errs towards few.
int unroll_limit(const Node *loop, int most);

#endif
