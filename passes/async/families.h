// Families of events: the variables that pass events to each other, with their copies and waits.
#ifndef PASSES_ASYNC_FAMILIES_H
#define PASSES_ASYNC_FAMILIES_H

#include "passes/analysis/copies.h"

typedef struct {
    Decl *function;
    GPtrArray *variables; // of Decl; none for a copy whose event is thrown away
    GPtrArray *issuers;   // of Node: copies, and calls to helpers that return an event
    GPtrArray *waits;     // of Node
    GPtrArray *mentions;  // of Node: each NODE_VARIABLE that names one of the variables
    bool escapes;         // an event comes from, or goes to, somewhere that is not listed
} Family;

// The family of a copy, a wait or a call that takes or gives events; otherwise NULL.
Family *node_family(const Node *call);
// Of Family.
const GPtrArray *function_families(Decl *function);
// Whether a `sizeof` may name this local array, which no mention shows.
bool variable_is_measured(const Decl *variable);
// How often the variable is named within `node`, or anywhere if that is NULL.
unsigned family_mentions(const Family *family, const Decl *variable, const Node *node);

#endif
