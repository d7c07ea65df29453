// What the tree lacks, and clang tells only by printing a declaration.
#ifndef PASSES_FRONT_PRINTED_H
#define PASSES_FRONT_PRINTED_H

#include "passes/front/tree.h"

// With its macros expanded, and in clang's own layout.
const char *decl_printed(const Decl *decl);

// What a NODE_LANES selects, such as "xy" or "lo". NULL if that cannot be told.
const char *node_lane_names(const Node *lanes);

// Of a variable at program scope; or NULL.
Node *variable_initialiser(const Decl *variable);

#endif
