// What another configuration could change in some text, or in anything that it names.
//
// It follows names through the text, since bounds, attributes, the operand of `sizeof` and empty
// macros are not in the tree. A name stands for every program-scope declaration that has it.
#ifndef PASSES_CONFIG_DEPENDENCIES_H
#define PASSES_CONFIG_DEPENDENCIES_H

#include "passes/front/unit.h"

typedef struct {
    const char *name;
    int time;       // see macros_time()
    bool is_free;   // a free number here
    bool is_pasted; // it may become part of a name, as in `uchar##WIDTH`
} MacroUse;

typedef struct {
    GPtrArray *branches; // of Directive: those that may go another way, and what they hold
    GPtrArray *macros;   // of MacroUse: those that may have another definition
    GPtrArray *promises; // of char *: the spellings of `restrict` and `constant` that are in use
    const char *counter; // __COUNTER__ or __LINE__, if one is
} Dependencies;

const Dependencies *declaration_dependencies(Decl *decl);
// Local variables are not followed.
const Dependencies *text_dependencies(Span span);
bool has_dependencies(const Dependencies *found);

bool word_counts_places(const char *word);

// Whether this literal is the whole expansion of a macro that a host may make another number, named
// in the main file's own text.
bool node_is_free_number(const Node *node);
const char *free_number_name(const Node *number);

#endif
