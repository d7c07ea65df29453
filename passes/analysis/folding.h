// Float products that a compiler may fold in new code, though it could not in the original.
//
// `f * a + b` is one fused operation. Once `f` and `a` are both constants, their product is rounded
// on its own. Once `f` is 1 or -1, the sum is free to fuse with a product in `b` instead.
// Unrolling, and a variant's lanes and fixed group size, turn such factors as `(float)(i & 3)` into
// constants. Knowing that buffers are apart does the same for a constant that is read back from
// one.
#ifndef PASSES_ANALYSIS_FOLDING_H
#define PASSES_ANALYSIS_FOLDING_H

#include "passes/front/unit.h"

// Whether this is such a product, and an operand of a sum.
bool product_may_fold(const Node *node);
// Whether a float sum has a product written in it, with which it is fused in any version. One of
// constants does not count, nor one by 1: it is gone before the sum is fused.
bool sum_has_own_product(const Node *sum);

#endif
