// Estimates that follow a value back through the variables that made it. They hold for this
// configuration only, so they may steer a choice or a warning, but never make a rewrite legal.
#ifndef PASSES_ANALYSIS_ESTIMATES_H
#define PASSES_ANALYSIS_ESTIMATES_H

#include "passes/values/linear.h"

// The value of a constant expression, seen through variables that are set once.
bool node_likely_value(const Node *node, int64_t *value);
bool variable_likely_value(Decl *variable, int64_t *value);

// How a value differs between neighbouring work-items. A sum has the earlier kind of its parts'.
typedef enum {
    SPACING_UNKNOWN,
    SPACING_LOADED,  // each reads it from a place of its own, as in `starts[id]`
    SPACING_SCALED,  // by a multiple of a number that is known only at run time, as in `id * n`
    SPACING_CONSTANT // by `stride`, which may be 0
} SpacingKind;

// How an integer, or an address in bytes, varies.
typedef struct {
    SpacingKind spacing;
    int64_t stride;
    const Node *factor; // of SPACING_SCALED: the number, if there is just one; `stride` times it
    int64_t iteration;  // a step that a loop adds to it, or 0
    // Apart from those, it is `residue` modulo 2^known_bits, given aligned kernel arguments.
    int known_bits;
    int64_t residue;
    bool is_uncertain; // the stride holds for most work-items, or on some paths
} Estimate;

// Neighbours are those in the given dimension of the launch.
Estimate node_estimate(const Node *value, int dimension);
Estimate address_estimate(const Node *object, int dimension);
Estimate linear_estimate(const Linear *value, int dimension);
// Whether neighbours have the same value.
bool estimate_is_shared(Estimate estimate);

#endif
