// Control flow: how statements are left and entered.
#ifndef PASSES_ANALYSIS_CONTROL_H
#define PASSES_ANALYSIS_CONTROL_H

#include "passes/front/references.h"

enum {
    JUMP_BREAK = 1 << 0,
    JUMP_CONTINUE = 1 << 1,
    JUMP_RETURN = 1 << 2,
    JUMP_GOTO = 1 << 3,
    JUMP_IN = 1 << 4 // a label, or a case of a switch that lies outside
};

// The ways, other than by its start and its end, in which control may leave or enter `node`.
unsigned node_jumps(const Node *node);

// The statement that is or holds `node`.
Node *node_statement(const Node *node);
// The nearest loop that repeats `node`, or NULL.
Node *node_repeater(const Node *node);
// Whether it is `do ... while (0)`, as macros use.
bool loop_is_wrapper(const Node *loop);
// What follows or precedes a statement in its block, or NULL.
Node *statement_next(const Node *statement);
Node *statement_previous(const Node *statement);

#endif
