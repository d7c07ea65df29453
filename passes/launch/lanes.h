// How the lanes of a work-item run a kernel together: which values they share, and which
// statements they must take one after another.
#ifndef PASSES_LAUNCH_LANES_H
#define PASSES_LAUNCH_LANES_H

#include "passes/launch/survey.h"

// The host's dimensions along which lanes may differ in something, a bit each.
typedef unsigned Spread;
enum { SPREAD_ALL = 7 };

typedef struct {
    const Survey *survey;
    Spread merged;         // the dimensions that have several lanes
    GHashTable *variables; // private
    GHashTable *serial;    // the set of statements that each lane runs whole, on its own
    GHashTable *guards; // the set of `if`s before any store, at which lanes start over if they part
    bool cannot_fuse;   // lanes part after a store, and some of them return
    bool often_parts;   // at a guard that does not merely compare positions
} Lanes;

Lanes *lanes_analyse(const Survey *survey, Spread merged);

Spread variable_spread(const Lanes *lanes, const Decl *variable);
// Code with an effect on memory is run by every lane, so it has every merged dimension.
Spread node_spread(const Lanes *lanes, const Node *node);
// Whether several lanes name the same memory with this object.
bool lanes_share(const Lanes *lanes, const Node *object);
bool lanes_run_apart(const Lanes *lanes, const Node *node);

// Appends the NODE_DEFINEs of a declaration, or the operands of an expression's commas.
void append_steps(GPtrArray *steps, const Node *node);
// The variable that this node defines, assigns or increments, in whole or in part; or NULL.
Decl *changed_variable(const Node *node);
// Whether a step has no side effect, other than the assignment that it is.
bool step_is_plain(const Node *step);
// The object that this node reads or writes, if that may lie in a buffer.
const Node *accessed_object(const Node *node);

#endif
