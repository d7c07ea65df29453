// Keeps the value of __LINE__ when lines are added or removed.
#ifndef PASSES_EDIT_LINE_NUMBERS_H
#define PASSES_EDIT_LINE_NUMBERS_H

#include "passes/front/unit.h"

// Whether the file may use __LINE__, in this configuration or another.
bool line_numbers_matter(Unit *unit);
// The text to insert at `offset` so that what follows has the line numbers that it has now.
const char *line_directive(Source *source, unsigned offset);

#endif
