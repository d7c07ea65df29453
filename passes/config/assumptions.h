// What a rewrite assumes of the preprocessor's configuration, and the guard that tests it.
//
// Hosts pass -D at run time, so any #if may go the other way, and any macro from the command line
// or from an #ifndef default may be something else.
#ifndef PASSES_CONFIG_ASSUMPTIONS_H
#define PASSES_CONFIG_ASSUMPTIONS_H

#include "passes/config/guard.h"
#include "passes/front/unit.h"

typedef struct Assumptions Assumptions;

// For code that will be put at `offset` of the main file.
Assumptions *assumptions_new(Unit *unit, unsigned offset);

// Assumes that the code keeps its meaning: the branches taken within it, its macros, the
// declarations of what it names, and the functions that it calls. A macro that is one number, and
// is named in this very text, may still become another number: see node_is_free_number().
void assume_code(Assumptions *assumptions, const Node *node);
// The same for all of the function that the guard stands in, with its header.
void assume_function(Assumptions *assumptions, Decl *function);
// If the variable is a pointer, assumes that it keeps its declaration and what it may point into.
void assume_pointer(Assumptions *assumptions, Decl *variable);
// Assumes a free number's type, or its value too.
void assume_number_type(Assumptions *assumptions, const Node *number);
void assume_number_value(Assumptions *assumptions, const Node *number);
// Assumes only that the conditional group of `directive` takes the branch it took, or none.
void assume_branch(Assumptions *assumptions, const Directive *directive);
// Assumes that every free number met so far keeps its spelling.
void assume_all_numbers(Assumptions *assumptions);

// Whether this literal is the whole expansion of a macro whose value a host may change.
bool node_is_free_number(const Node *node);
const char *free_number_name(const Node *number);

Guard assumptions_guard(Assumptions *assumptions);
// Whether one of the guard's type macros may take part in expanding any of these Spans.
bool guard_types_shape(const Guard *guard, const GPtrArray *spans);

#endif
