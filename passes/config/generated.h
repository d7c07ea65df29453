// Recognises the code that an earlier rewrite wrote, by the marker that opens each fast path.
#ifndef PASSES_CONFIG_GENERATED_H
#define PASSES_CONFIG_GENERATED_H

#include "passes/front/unit.h"

// Every fast path stands under `#if` and a name that starts with this.
#define SWITCH_PREFIX "CLREWRITE_ON_"

// Whether it starts as the helpers' names and new variables do: `clrw_`, `CLRW2_` and the like.
bool name_is_generated(const char *name);
// Whether this is a branch of such a conditional.
bool directive_is_generated(const Directive *directive);
// Whether the node is, or lies within, the original code behind a fast path.
bool statement_is_fallback(const Node *statement);
// Whether `span` holds a fast path.
bool span_has_generated(Span span);

#endif
