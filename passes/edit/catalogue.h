// The helpers that new code may use: the functions, macros and types in helpers/*.cl.
//
// A helper is one definition or one conditional that starts in column 1, with the indented lines
// after it and the comments before it. Passes name it as the file does, `clrw_NAME` or `CLRW_NAME`.
// One that holds `@space@` or
// `@type@` stands for one for each address space or scalar type; with `@word@`, for any word.
#ifndef PASSES_EDIT_CATALOGUE_H
#define PASSES_EDIT_CATALOGUE_H

#include "passes/arena.h"

#include <stdbool.h>

// Outputs of several releases get concatenated, so a helper's name in an output carries a number:
// `clrw2_NAME`. Raise it in each release that changes a helper.
#define HELPER_EDITION "2"

typedef struct {
    const char *name;
    const char *text; // with numbered names
    bool is_macro;    // and so is read where it is used, and may be defined twice
    bool is_open;     // made from `@word@`
} Helper;

typedef struct {
    Arena *arena;
    GPtrArray *helpers;   // of Helper, less the open ones
    GPtrArray *templates; // of Helper, with `@word@` in them
    GHashTable *by_name;
} Catalogue;

Catalogue *catalogue_new(Arena *arena);
// By its numbered name; NULL if there is none.
const Helper *catalogue_find(Catalogue *catalogue, const char *name);
// The text, with the edition in each helper's name, and in their variables' names, which end in
// `_`.
const char *catalogue_number_names(Catalogue *catalogue, const char *text);

// The first identifier at or after `text`, or NULL. Those within comments count too.
const char *next_word(const char *text, size_t *length);

#endif
