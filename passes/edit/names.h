// Keeps the user's macros, variables and types from changing what new code means.
//
// New code mixes words of ours with the user's text. Where the user has given a word a meaning,
// the speller puts USERS_WORD after each of the user's own uses. Any other use is ours, and
// clashes.
#ifndef PASSES_EDIT_NAMES_H
#define PASSES_EDIT_NAMES_H

#include "passes/edit/catalogue.h"
#include "passes/front/unit.h"

// A blank to a compiler. The edit list takes it out.
#define USERS_WORD "\f"

Catalogue *unit_catalogue(Unit *unit);

// Whether one of the user's files holds this text.
bool unit_mentions(Unit *unit, const char *word);
// Whether a parameter or a local has this name, and so hides what else has it.
bool function_declares(const Decl *function, const char *name);

// Whether the speller must mark this word, which stands between those characters.
bool word_needs_mark(const Decl *function, const char *word, char before, char after);
// A type, a lane or a function that the code means as OpenCL's, and the user has redefined; or
// NULL.
const char *find_clash(const Decl *function, const char *code);

#endif
