// Which objects a pointer may point into, whatever path led to it.
#ifndef PASSES_ANALYSIS_ROOTS_H
#define PASSES_ANALYSIS_ROOTS_H

#include "passes/front/references.h"

typedef struct {
    GPtrArray
        *decls;      // of Decl: variables, and pointer parameters for what they pointed to at entry
    bool is_unknown; // also anywhere else: it was loaded from memory or made from an integer
} Roots;

Roots pointer_roots(const Node *pointer);
Roots object_roots(const Node *object);

// Whether memory that one of them changes may be reached through the other. Distinct parameters
// count as possibly the same buffer, unless `restrict` says otherwise.
bool roots_may_alias(Roots a, Roots b);
// Whether they name a common root: distinct parameters count as distinct buffers.
bool roots_shared(Roots a, Roots b);
// Whether, given the calls in this file, they may be the program's own array or string, and not a
// buffer of the host's.
bool roots_may_be_own(Roots roots, Space space);

#endif
