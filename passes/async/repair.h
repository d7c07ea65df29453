// The two ways to repair the faults of one family of events.
#ifndef PASSES_ASYNC_REPAIR_H
#define PASSES_ASYNC_REPAIR_H

#include "passes/async/patch.h"
#include "passes/paths/events.h"

typedef struct {
    Pass *pass;
    Family *family;
    Decl *entry;       // the function that the faults were first seen from
    GPtrArray *faults; // of Fault
    int *trials_left;  // each costs a parse
} Repair;

// A small change that keeps the author's scheme, such as a double buffer; or NULL.
Patch *repair_in_place(const Repair *repair);
// Gives each copy a wait of its own, in place of the family's. This is right on every path.
Patch *repair_by_replanning(const Repair *repair);

typedef enum {
    TRIAL_FAILS,
    TRIAL_NEEDS_AN_ITERATION, // it gains a fault only where a loop of copies and waits is skipped
    TRIAL_SUCCEEDS
} Trial;

// Whether the text that the patch gives has lost the family's faults, and has gained none.
Trial repair_try(const Repair *repair, Patch *patch);
bool repair_succeeds(const Repair *repair, Patch *patch);

// Takes a wait out, and leaves a barrier if work-items may be relying on it as one.
void patch_drop_wait(Patch *patch, const Node *wait);

// Of Decl: the kernels, and the helpers that nothing calls.
GPtrArray *unit_async_entries(Unit *unit);

#endif
