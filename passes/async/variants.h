// What other configurations could make of a function's copies and waits.
#ifndef PASSES_ASYNC_VARIANTS_H
#define PASSES_ASYNC_VARIANTS_H

#include "passes/async/families.h"
#include "passes/config/assumptions.h"

// Whether the text names a macro that, in another configuration, may be other code: more than
// another number or type.
bool span_has_changing_code(Span span);
// Whether it holds a directive other than #pragma and #line.
bool span_has_preprocessing(Span span);
// Whether `text`, which spells some of its macros out, means the same in every configuration.
bool spelling_is_faithful(Span span, const char *text);
// Whether it names any macro that may change.
bool span_has_changing_macro(Span span);

// Adds the conditionals that, if they went another way, would change what is done with the
// family's events. Returns why that cannot be told, or NULL.
const char *family_variants(const Family *family, GPtrArray *branches);
// Whether a conditional holds a jump, a part of a statement, or an assignment or a call that steers
// the family's copies or waits.
bool family_paths_vary(const Family *family);

// Assumes the code, and all that gives its pointers their values; with `numbers`, its integers too.
void assume_code_and_sources(Assumptions *assumptions, const Node *node, bool numbers);

#endif
