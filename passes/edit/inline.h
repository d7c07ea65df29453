// --inline-includes: puts each included file in the place of its #include.
#ifndef PASSES_EDIT_INLINE_H
#define PASSES_EDIT_INLINE_H

#include "passes/report.h"

// Returns NULL if there is nothing to inline, or after reporting an error.
Text *inline_includes(Unit *unit, const Text *text, const RewriteRequest *request, Report *report);

#endif
