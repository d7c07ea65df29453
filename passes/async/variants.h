// What other configurations could make of a function's copies and waits.
#ifndef PASSES_ASYNC_VARIANTS_H
#define PASSES_ASYNC_VARIANTS_H

#include "passes/analysis/assumptions.h"
#include "passes/analysis/families.h"

// Whether the text names a macro that, in another configuration, may be other code: more than
// another number or type.
bool span_has_changing_code(Span span);
// Whether it names any macro that may change.
bool span_has_changing_macro(Span span);

// Adds the conditionals that, if they went another way, would change what is done with the
// family's events; with `on_paths`, those that hide jumps or assignments too. Returns why that
// cannot be told, or NULL.
const char *family_variants(const Family *family, bool on_paths, GPtrArray *branches);

// Assumes the code, and all that gives its pointers their values; with `numbers`, its integers too.
void assume_code_and_sources(Assumptions *assumptions, const Node *node, bool numbers);

// Whether the statement is the original code behind a fast path.
bool statement_is_fallback(const Node *statement);

#endif
