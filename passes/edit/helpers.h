// The block at the top of an output: the switches, and the helpers that its code names.
#ifndef PASSES_EDIT_HELPERS_H
#define PASSES_EDIT_HELPERS_H

#include "passes/config/generated.h"
#include "passes/edit/edits.h"

// Names for `#if`. Each follows -DCLREWRITE_FAST if that is given.
#define SWITCH_GPU SWITCH_PREFIX "GPU" // by default, on known GPUs
#define SWITCH_ANY SWITCH_PREFIX "ANY" // by default, everywhere

// Writes the block anew, for the file as the edits so far leave it. With `header`, the block
// includes that file in place of what helpers_header() holds.
void helpers_update(Edits *edits, Unit *unit, const char *header);
// All the helpers, as a file to include; to be freed.
char *helpers_header(void);

#endif
