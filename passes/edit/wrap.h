// Keeps new lines within 120 columns.
#ifndef PASSES_EDIT_WRAP_H
#define PASSES_EDIT_WRAP_H

#include "passes/arena.h"

// Breaks the long ones among `lines` at blanks, where they are least deeply bracketed.
const char *wrap_lines(Arena *arena, const char *lines);

#endif
