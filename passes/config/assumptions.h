// What a rewrite assumes of the preprocessor's configuration, and the guard that tests it.
//
// Hosts pass -D at run time, so any #if may go the other way, and any setting (a macro from the
// command line or from an #ifndef default) may be something else. The one rule: new code runs only
// if all that its function's text reaches is as it was, except that a free number (see
// dependencies.h) may be another number. Conditionals and types are tested by #if, so new code need
// not compile with others; but where a constant test fails, what was `char` may be `unsigned char`.
// Where the options are known, only the driver's own macros remain to be tested.
#ifndef PASSES_CONFIG_ASSUMPTIONS_H
#define PASSES_CONFIG_ASSUMPTIONS_H

#include "passes/config/dependencies.h"
#include "passes/config/guard.h"

typedef struct Assumptions Assumptions;

// For code that will be put at `offset` of the main file.
Assumptions *assumptions_new(Unit *unit, unsigned offset);

// Assumes that the function keeps its meaning, in a copy too.

void assume_function(Assumptions *assumptions, Decl *function);
// The same for the node's function, of which only the node is copied.
void assume_code(Assumptions *assumptions, const Node *node);
// Assumes a free number's type.
void assume_number_type(Assumptions *assumptions, const Node *number);
// Assumes that the function's free numbers keep their values too.
void assume_all_numbers(Assumptions *assumptions);
// For new code that is right with any numbers, since it keeps the user's text and relies on no
// value.
void assume_no_numbers(Assumptions *assumptions);
// Assumes only that the conditional group of `directive` takes the branch it took, or none.
void assume_branch(Assumptions *assumptions, const Directive *directive);

Guard assumptions_guard(Assumptions *assumptions);

#endif
