// The shapes that widen-loads and widen-stores rewrite.
#ifndef PASSES_LOOPS_SHAPES_H
#define PASSES_LOOPS_SHAPES_H

#include "passes/loops/fast_path.h"

typedef struct {
    const Node *rewritten; // the loop, or a macro around it if it has no text of its own; or NULL
    const char *reason;    // why not, if that is worth saying
    const Node *culprit;
} LoopOutcome;

// Says under --explain what it did.
LoopOutcome widen_loop(Pass *pass, Node *node);

typedef struct {
    int taken;       // how many statements were rewritten
    bool is_settled; // the first is a loop of constant count, which widen_loop() should leave
} RunOutcome;

// Tries a run that starts with the first of these statements, which follow each other. Says under
// --explain what it did, or why not.
RunOutcome widen_run(Pass *pass, Node *const *statements, int count);

// Why the code's effects rule out any reordering of its accesses, or NULL.
const char *effects_obstacle(const Node *root);
// The streams that the enabled passes could widen.
AccessPlan *find_plan(Pass *pass, const Trace *trace, Shape shape, bool stores);
// Keeps those that are legal and pay, which may be none.
void settle_plan(AccessPlan *plan);
void remark_declined(Pass *pass, const Node *site, Shape shape, const char *reason,
                     const Node *culprit);
// The pass that a site is listed under.
PassId plan_pass(const AccessPlan *plan);
void remark_widened(Pass *pass, const Node *site, const AccessPlan *plan, const char *how);

#endif
