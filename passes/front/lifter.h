// What the files that lift a function's body share.
#ifndef PASSES_FRONT_LIFTER_H
#define PASSES_FRONT_LIFTER_H

#include "passes/front/parse.h"

typedef struct {
    Unit *unit;
    Decl *function;
    GHashTable *labels; // name -> Decl
    CXCursor operand;   // see lift_operand()
    int depth;
    bool too_deep;
} Lifter;

#define CHILD(children, index) g_array_index(children, CXCursor, index)

void set_kids(Lifter *lifter, Node *node, Node *const *kids, int count);
Node *with_kid(Lifter *lifter, Node *node, NodeKind kind, Node *kid);
// A node with no text of its own.
Node *wrap(Lifter *lifter, NodeKind kind, const Type *type, Node *kid);
Node *as_value(Lifter *lifter, Node *node);
Node *lift_value(Lifter *lifter, CXCursor cursor);
Node *with_all(Lifter *lifter, Node *node, NodeKind kind, const GArray *children, guint first,
               Node *(*lift_kid)(Lifter *, CXCursor));
Node *lift_other(Lifter *lifter, Node *node, const GArray *children);
Node *lift(Lifter *lifter, CXCursor cursor);
// Fills in `node` from a cursor that is neither an expression nor a declaration.
Node *lift_statement_kind(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children);

#endif
