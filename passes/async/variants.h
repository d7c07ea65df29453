// What other configurations could make of a function's copies and waits.
#ifndef PASSES_ASYNC_VARIANTS_H
#define PASSES_ASYNC_VARIANTS_H

#include "passes/async/families.h"
#include "passes/config/assumptions.h"
#include "passes/config/configurable.h"

// Whether the text names a macro that, in another configuration, may be other code: more than
// another number or type.
bool span_has_changing_code(Span span);
// Whether it holds a directive other than #pragma and #line.
bool span_has_preprocessing(Span span);
// Whether `text`, which spells some of its macros out, means the same in every configuration.
bool spelling_is_faithful(Span span, const char *text);

// Adds the conditionals that, if they went another way, would change what is done with the
// family's events. Returns why that cannot be told, or NULL.
const char *family_variants(const Family *family, GPtrArray *branches);
// Whether a conditional may change which of the family's copies and waits are reached.
bool family_paths_vary(const Family *family);

#endif
