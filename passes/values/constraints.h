// What the branches taken so far say about symbolic values.
#ifndef PASSES_VALUES_CONSTRAINTS_H
#define PASSES_VALUES_CONSTRAINTS_H

#include "passes/values/symbols.h"

// INT64_MIN and INT64_MAX stand for no bound. It is empty if low > high.
typedef struct {
    int64_t low, high;
} Interval;

// That `form` lies in `range`, or outside it. Lists share their tails; NULL knows nothing.
typedef struct Constraints {
    Value form;
    Interval range;
    bool is_outside;
    const struct Constraints *next;
} Constraints;

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

// Residues up to this modulus pick buffers and events, so each gets a path of its own.
enum { RESIDUE_LIMIT = 4 };

// min(a, b) or max(a, b), as a symbol whose bounds follow those of its operands.
Value value_extreme(Symbols *symbols, Value a, Value b, bool is_least, const Type *type);
bool symbol_is_extreme(const Symbol *symbol);
bool symbol_is_least(const Symbol *symbol);

Interval constraints_bounds(Symbols *symbols, const Constraints *constraints, Value value);
// Whether the value is not zero.
Answer constraints_decide(Symbols *symbols, const Constraints *constraints, Value value);
bool constraints_constant(Symbols *symbols, const Constraints *constraints, Value value,
                          int64_t *number);
// Whether a <= b for certain.
bool constraints_at_most(Symbols *symbols, const Constraints *constraints, Value a, Value b);

// Adds that the value is not zero, or that it is.
const Constraints *constraints_assume(Symbols *symbols, const Constraints *constraints, Value value,
                                      bool truth);
const Constraints *constraints_assume_natural(Symbols *symbols, const Constraints *constraints,
                                              Value value);
// Whether no constraint is known to contradict the others.
bool constraints_consistent(Symbols *symbols, const Constraints *constraints);

#endif
