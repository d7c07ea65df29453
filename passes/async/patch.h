// A set of edits that stand or fall together, and that may hold only for some configurations.
#ifndef PASSES_ASYNC_PATCH_H
#define PASSES_ASYNC_PATCH_H

#include "passes/async/families.h"
#include "passes/pass.h"

typedef struct {
    Pass *pass;
    Arena *arena;
    GPtrArray *steps;
    GPtrArray *branches; // of Directive: the edits apply only while these go as they did

    const char *obstacle; // why the patch cannot be carried out, or NULL
} Patch;

Patch *patch_new(Pass *pass);
// Keeps the first reason given; NULL is none.
void patch_refuse(Patch *patch, const char *obstacle);

void patch_before(Patch *patch, const Node *statement, const char *lines);
void patch_after(Patch *patch, const Node *statement, const char *lines);
void patch_remove(Patch *patch, const Node *statement);
// An expression or a statement. A macro that holds it is spelled out.
void patch_replace(Patch *patch, const Node *node, const char *text);
// Puts text, such as "e = ", before the expression that a statement is.
void patch_prefix(Patch *patch, const Node *statement, const char *text);
// Replaces what a declaration has after a variable's name: its bounds and its initialiser.
void patch_redeclare(Patch *patch, const Decl *variable, const char *text);
// Removes a declarator, if its text can be edited and its declaration makes no copy.
void patch_undeclare(Patch *patch, const Decl *variable);
// Turns `T variable = value;` into `target = value;`.
void patch_assign_instead(Patch *patch, const Decl *variable, const char *target);

// Makes the patch conditional on each branch that, in another configuration, would give the family
// other copies or waits.
void patch_depend_on(Patch *patch, const Family *family);

// Records the edits, unless there is an obstacle.
bool patch_apply(Patch *patch, Edits *edits);

// From the end of a local's name to the comma or semicolon that ends its declarator.
Span variable_declarator_tail(const Decl *variable);
// The user's text of a node.
const char *patch_spell(Patch *patch, const Node *node);
const char *wait_text(Arena *arena, const char *event);
const char *guarded_wait_text(const Node *near, const char *condition, const char *event);

#endif
