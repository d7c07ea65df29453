// A set of edits that stand or fall together, and that may hold only for some configurations.
#ifndef PASSES_ASYNC_PLAN_H
#define PASSES_ASYNC_PLAN_H

#include "passes/analysis/families.h"
#include "passes/pass.h"

typedef struct {
    Pass *pass;
    Arena *arena;
    GPtrArray *steps;
    GPtrArray *branches; // of Directive: the edits apply only while these go as they did
    HelperSet helpers;
    const char *obstacle; // why the plan cannot be carried out, or NULL
} Plan;

Plan *plan_new(Pass *pass);
// Keeps the first reason given; NULL is none.
void plan_refuse(Plan *plan, const char *obstacle);

void plan_before(Plan *plan, const Node *statement, const char *lines);
void plan_after(Plan *plan, const Node *statement, const char *lines);
void plan_remove(Plan *plan, const Node *statement);
// An expression or a statement. A macro that holds it is spelled out.
void plan_replace(Plan *plan, const Node *node, const char *text);
// Puts text, such as "e = ", before the expression that a statement is.
void plan_prefix(Plan *plan, const Node *statement, const char *text);
// Replaces what a declaration has after a variable's name: its bounds and its initialiser.
void plan_redeclare(Plan *plan, const Decl *variable, const char *text);
// Removes a declarator, if its text can be edited and its declaration makes no copy.
void plan_undeclare(Plan *plan, const Decl *variable);
// Turns `T variable = value;` into `target = value;`.
void plan_assign_instead(Plan *plan, const Decl *variable, const char *target);

// Makes the plan conditional on each branch that, in another configuration, would give the family
// other copies or waits.
void plan_depend_on(Plan *plan, const Family *family);

// Records the edits, unless there is an obstacle.
bool plan_apply(Plan *plan, Edits *edits);

// From the end of a local's name to the comma or semicolon that ends its declarator.
Span variable_declarator_tail(const Decl *variable);
// The user's text of a node.
const char *plan_spell(Plan *plan, const Node *node);
const char *wait_text(Arena *arena, const char *event);
const char *guarded_wait_text(const Node *near, const char *condition, const char *event);

#endif
