// Spells a node as source text, with some of the nodes below it replaced.
//
// The user's own text is kept wherever it can be. Where a replaced node lies in a macro's body,
// that invocation is spelled out, which is right only while the macro stays as it is.
#ifndef PASSES_EDIT_EXPRESSION_H
#define PASSES_EDIT_EXPRESSION_H

#include "passes/front/unit.h"

typedef struct {
    Unit *unit;
    GHashTable *replaced; // Node -> text that can stand where it stood
    GHashTable *unrolled; // a set of loop Nodes, which get #pragma unroll for their own hints
    bool prefers_tree; // spells from the tree even what has text, so that tests can compare the two
    bool spelled_out;  // set when a macro that may change was spelled out
    const Node *stuck; // set to a node that could not be spelled; the text is then useless
} Speller;

Speller speller_new(Unit *unit);

// For text from `other` that becomes part of this speller's.
void speller_absorb(Speller *speller, const Speller *other);
// Comments, skipped branches and their directives are left out. Later lines lose the indentation of
// the first, and end in "\n".
const char *spell(Speller *speller, const Node *node);
// A statement; for a plain block, what lies between its braces.
const char *spell_contents(Speller *speller, const Node *statement);
// In brackets, unless it binds as tightly as a postfix expression whatever its macros are.
const char *spell_operand(Speller *speller, const Node *node);

#endif
