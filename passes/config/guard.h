// What must hold for some new code to be right. It stays a value until edit/fast_path.h spells it.
#ifndef PASSES_CONFIG_GUARD_H
#define PASSES_CONFIG_GUARD_H

#include "passes/arena.h"

#include <stdbool.h>

// Each list is of char *: expressions that bind at least as tightly as `&&`, and must all hold.
typedef struct {
    const char *obstacle;  // why there can be no guard
    GPtrArray *conditions; // for #if
    GPtrArray *tests;      // constant C expressions, which the compiler folds
    GPtrArray *run_tests;  // evaluated last and in order, so one may rely on those before it
} Guard;

// One that always holds.
Guard guard_new(Arena *arena);
// Adds to one of a guard's lists, unless it is there already.
void guard_require(GPtrArray *list, const char *test);
// Makes `guard` ask for all that `other` does too. Copies of a Guard share their lists.
void guard_merge(Guard *guard, Guard other);
bool guard_is_empty(Guard guard);
// Whether C code, and not only the preprocessor, has to test it.
bool guard_has_tests(Guard guard);

// The conditions, or all the tests, joined by `&&`; NULL if there are none.
const char *guard_condition(Arena *arena, Guard guard);
const char *guard_test(Arena *arena, Guard guard);

#endif
