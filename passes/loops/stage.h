// stage-local: the group moves its work-items' stretches through local memory, in coalesced order.
#ifndef PASSES_LOOPS_STAGE_H
#define PASSES_LOOPS_STAGE_H

#include "passes/loops/wide_loop.h"

// A site's choice is this, and the bytes that each work-item gets in a step.
#define STAGED "staged-"

// The choice with the largest step that any device has room for.
const char *preferred_stage(WideLoop *loop);
// Sets `loop->stage`, or says in a remark why it cannot.
void plan_stage(WideLoop *loop, int bytes);
// Runs the whole steps.
void add_staged(WideLoop *loop);
// Reserves its local memory, once the loop is certain to be rewritten.
void keep_stage(WideLoop *loop);
// Declares the local memory that the kernel's staged loops share, if it has any.
void declare_stage(Pass *pass, Decl *kernel);

#endif
