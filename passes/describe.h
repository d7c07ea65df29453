// Describes each kernel's parameters and memory, for the commands that run it.
#ifndef PASSES_DESCRIBE_H
#define PASSES_DESCRIBE_H

#include "passes/passes.h"

// See PassesApi.describe.
GPtrArray *describe_kernels(const RewriteRequest *request, bool fast);

#endif
