// The loops and runs that get a fast path, and how each is planned.
#ifndef PASSES_LOOPS_SITES_H
#define PASSES_LOOPS_SITES_H

#include "passes/loops/windows.h"

typedef struct {
    const Node *rewritten; // the loop, or what was copied with it; or NULL
    const char *reason;    // why not, if that is worth saying
    const Node *culprit;
} LoopOutcome;

// loops.c

// NULL if there is none; `refusal` may then say why.
const AccessPlan *plan_loop(Pass *pass, Arena *arena, const Node *node, LoopOutcome *refusal);
// Says under --explain what it did. `previous` is the statement that was rewritten last,
// or NULL.
LoopOutcome rewrite_loop(Pass *pass, Node *node, const Node *previous);

// outer_loops.c. The outermost loop before which the planned loop's `*bound` tells its length; or
// NULL.
Node *outermost_with_bound(const Pass *pass, const AccessPlan *plan, const Node *previous,
                           const Node **bound);

typedef struct {
    int taken;       // how many statements were rewritten
    bool is_settled; // the first is a loop of constant count, which rewrite_loop() should leave
} RunOutcome;

// runs.c. Tries a run that starts with the first of these statements, which follow each other. Says
// under --explain what it did, or why not.
// If a run was tried in vain, moves the offset `*failed_until` past the statements that it spanned.
RunOutcome rewrite_run(Pass *pass, Node *const *statements, int count, unsigned *failed_until);

// planning.c

// Why the code's effects rule out any reordering of its accesses, or NULL.
const char *effects_obstacle(const Node *root);
// The cells and wide streams that the enabled passes could make.
AccessPlan *find_plan(Pass *pass, Arena *arena, const Trace *trace, Shape shape, bool stores);
// Adds the batches, and keeps the streams that are legal and pay, which may be none.
void settle_plan(Pass *pass, AccessPlan *plan);
void remark_declined(Pass *pass, const Node *site, Shape shape, const char *reason,
                     const Node *culprit);
// The pass that a site is listed under.
PassId plan_pass(const AccessPlan *plan);
void remark_rewritten(Pass *pass, const Node *site, const AccessPlan *plan, const char *how);

#endif
