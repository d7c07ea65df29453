// The files that a source includes in any configuration, and which of them may be included twice.
#ifndef PASSES_EDIT_HEADERS_H
#define PASSES_EDIT_HEADERS_H

#include "passes/front/unit.h"

typedef struct {
    Source *source;
    const Directive *guard; // the #ifndef of its include guard, or NULL
    const char *once_macro; // what stands in for its #pragma once, or NULL
    bool is_always_once;    // that pragma is under no condition
    GHashTable *targets;    // Directive -> Header, for each #include whose file was found
} Header;

typedef struct {
    Header *main;
    GPtrArray *all; // of Header; main comes first
} Headers;

// Follows includes in skipped branches too, if their names are spelled out. Lives in unit's arena.
Headers headers_find(Unit *unit, const char *const *options);

bool directive_is_pragma_once(const Directive *directive);
// Whether a macro gives this #include its file's name.
bool include_is_computed(const Directive *directive);

#endif
