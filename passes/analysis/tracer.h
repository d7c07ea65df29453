// What the files that make a Trace share.
#ifndef PASSES_ANALYSIS_TRACER_H
#define PASSES_ANALYSIS_TRACER_H

#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/analysis/trace.h"

// The values of the variables that have changed, at one point. NULL stands for a point that
// control does not reach.
typedef GHashTable State; // Decl -> Linear, or NULL if unknown

// A construct that jumps lead out of: a loop, a switch, or an inlined call.
typedef struct Frame {
    const Node *node;
    State *at_break, *at_continue;
    State *at_entry;      // of a switch
    const Linear *result; // of a call
    const Node *first_break;
    bool is_left;   // a jump may have skipped the rest of this iteration
    bool is_broken; // a jump may have ended it
    struct Frame *outer;
} Frame;

typedef struct {
    Arena *arena;
    Trace *trace;
    State *state;
    Frame *frame;
    int arms;  // how many branches hold the current point
    int calls; // how many inlined calls hold it
    int steps;

    GHashTable *entry_atoms; // Decl -> Atom
    GHashTable *address_atoms;
    GPtrArray *expression_atoms;
    GHashTable *stored;  // the variables that the region stores to or defines
    GHashTable *defined; // the names of those that it defines
    unsigned writes;     // the spaces that it writes through pointers
    GHashTable *checks;  // or NULL: an `if` or ?: Node -> the one of its kids, 1 or 2, that is run
    GPtrArray *limits;   // the outer loop's, which those add to
    int64_t iteration_limit; // of the outer loop
    NumberMode numbers;
} Tracer;

Tracer tracer_new(Arena *arena);
void tracer_note_stores(Tracer *tracer, const Node *root);
Atom *tracer_atom(Tracer *tracer, AtomKind kind, Decl *decl, const Node *node, const Type *type);
// Whether no jump can have skipped the current point, given the arms that hold it.
bool tracer_is_certain(const Tracer *tracer);
bool variable_is_tracked(const Decl *variable);
const Linear *tracer_get(Tracer *tracer, Decl *variable);
void tracer_set(Tracer *tracer, Decl *variable, const Linear *value);
State *state_copy(Tracer *tracer, State *state);
State *state_join(Tracer *tracer, State *a, State *b);

// Runs one of two nodes, either of which may be NULL, and returns the value that covers both.
const Linear *trace_either(Tracer *tracer, const Node *a, const Node *b);
const Linear *trace_inlined_call(Tracer *tracer, const Node *call, const Linear *const *arguments);
void trace_statement(Tracer *tracer, const Node *statement);
// If the node is one of the `checks`, runs its test as limits, and then the one arm.
bool trace_check(Tracer *tracer, const Node *node, const Linear **value);
const Linear *trace_arm(Tracer *tracer, const Node *node);
bool test_can_be_limit(const Node *test, bool is_negated);
// Runs a test, or its opposite, as "low < high" or the like, with no step yet.
Limit *trace_test(Tracer *tracer, const Node *test, bool is_negated);
Trace *trace_checked_loop(Arena *arena, const Node *loop, GHashTable *checks);
void trace_inner_loop(Tracer *tracer, const Node *node);
void trace_outer_loop(Tracer *tracer, const Node *node);
const Linear *trace_value(Tracer *tracer, const Node *node);

// The node's own value as one atom, if its operands are steady; else NULL.
const Linear *value_opaque(Tracer *tracer, const Node *node, const Linear *const *operands,
                           int count);
// The same for the product in a mad24(), which may be steady when the addend is not.
const Linear *value_product24(Tracer *tracer, const Node *call, const Linear *const *arguments);
// The constant that the value is in this configuration, on the proviso that it stays so; or NULL.
const Linear *value_pinned(Tracer *tracer, const Linear *value);
const Linear *value_of_operation(Tracer *tracer, Operator op, const Type *type, const Linear *left,
                                 const Linear *right);
// Bounds for an operation that is not linear, or NULL.
const Linear *value_range(Tracer *tracer, const Node *node, const Linear *left,
                          const Linear *right);

#endif
