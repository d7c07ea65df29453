// Indexes of the tree: where each variable gets its values, and where each function is called.
#ifndef PASSES_FRONT_REFERENCES_H
#define PASSES_FRONT_REFERENCES_H

#include "passes/front/unit.h"

// The NODE_DEFINE, NODE_ASSIGNs and NODE_INCREMENTs that give a local or parameter its values.
GPtrArray *variable_sources(Decl *variable);
// Of Node: the calls to `function` from the functions that the main file defines or can reach.
const GPtrArray *function_calls_to(Decl *function);

#endif
