// The conditions of #if groups, restated so that they can be tested again at another place.
#ifndef PASSES_CONFIG_CONDITIONS_H
#define PASSES_CONFIG_CONDITIONS_H

#include "passes/front/unit.h"

// Where they are tested again.
typedef struct {
    Unit *unit;
    unsigned offset; // in the main file
    int time;        // see macros_time()
} GuardPlace;

// Whether, in any configuration, the name means the same at `time` as at the guard.
bool name_is_stable(const GuardPlace *guard, const char *name, int time);
// Adds to `conditions` what makes `directive` obeyed or skipped as it was. Returns the branch that
// cannot be tested again, if there is one.
const Directive *find_conditions(const GuardPlace *guard, const Directive *directive,
                                 GPtrArray *conditions);

#endif
