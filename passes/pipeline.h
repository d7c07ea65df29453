// Runs the passes in order.
#ifndef PASSES_PIPELINE_H
#define PASSES_PIPELINE_H

#include "passes/passes.h"

// Needs a large stack: libclang and the analyses recurse over deep trees.
RewriteResult *pipeline_run(const RewriteRequest *request);

#endif
