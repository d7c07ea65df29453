// The text beside a piece of code that is no code here, but may be part of it in another
// configuration: skipped branches, and macros that expand to nothing, a pragma or an attribute.
#ifndef PASSES_CONFIG_ADJACENT_TEXT_H
#define PASSES_CONFIG_ADJACENT_TEXT_H

#include "passes/front/unit.h"

typedef struct {
    Span span;         // an invocation, or the directive of a skipped branch
    const char *macro; // NULL for a branch
} AdjacentText;

// Of AdjacentText. Branches count only if they end in the middle of a statement or declaration.
GPtrArray *text_before(Span span);
// Of AdjacentText. Branches count only if they start with `else`.
GPtrArray *text_after(Span statement);
// A declaration with its attributes and bounds: up to the `;`, `,`, `)` or `=` that ends it.
Span declarator_span(Span declaration);

// Whether this macro can be nothing but a loop's hint, or empty.
bool macro_is_hint(Unit *unit, const char *name);
// Whether this is a pragma that must open its block, such as FP_CONTRACT.
bool pragma_opens_block(const Directive *directive);
bool macro_opens_block(Unit *unit, const char *name);

#endif
