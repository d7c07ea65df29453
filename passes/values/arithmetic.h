// OpenCL C's integer arithmetic on known numbers: the one constant folder.
//
// A number is held as its type's value, and a ulong of 2^63 or more as the same bits.
#ifndef PASSES_VALUES_ARITHMETIC_H
#define PASSES_VALUES_ARITHMETIC_H

#include "passes/front/tree.h"

// The value converted to an integer type or to bool.
int64_t integer_convert(int64_t value, const Type *type);
// A binary operator on operands of `type`, after its promotion to int. Sums and products wrap.
// Fails where the result is unspecified, as for a division by zero.
bool integer_fold(Operator op, const Type *type, int64_t left, int64_t right, int64_t *result);

#endif
