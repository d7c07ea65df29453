// Whether braces or new statements can go round some statements, whichever way each #if goes.
#ifndef PASSES_EDIT_PLACEMENT_H
#define PASSES_EDIT_PLACEMENT_H

#include "passes/front/unit.h"

// Why braces or an #if cannot go round these statements, with their lead-in; or NULL.
const char *wrapping_obstacle(const Node *first, const Node *last);
// Just past a block's brace and the pragmas that must open it.
unsigned block_start(const Node *block);

#endif
