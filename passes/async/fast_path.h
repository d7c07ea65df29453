// Puts faster code before some statements, which remain as its fallback.
#ifndef PASSES_ASYNC_FAST_PATH_H
#define PASSES_ASYNC_FAST_PATH_H

#include "passes/config/assumptions.h"
#include "passes/pass.h"

// Why no fast path can be put around the statement, or NULL.
const char *fast_path_obstacle(const Pass *pass, const Node *statement);

// `first` to `last` are neighbours in a block. If the guard has tests, both versions go in braces.
void fast_path_add(Pass *pass, const Node *first, const Node *last, Guard guard, const char *code);

#endif
