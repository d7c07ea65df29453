// Estimates that follow a value back through the variables that made it. They hold for this
// configuration only, so they may steer a choice or a warning, but never make a rewrite legal.
#ifndef PASSES_ANALYSIS_ESTIMATES_H
#define PASSES_ANALYSIS_ESTIMATES_H

#include "passes/values/linear.h"

// The value of a constant expression, seen through variables that are set once.
bool node_likely_value(const Node *node, int64_t *value);
bool variable_likely_value(Decl *variable, int64_t *value);

// How an integer, or an address in bytes, varies.
typedef struct {
    bool has_stride;
    int64_t stride;    // from one work-item to the next in dimension 0
    int64_t iteration; // a step that a loop adds to it, or 0
    // Apart from those, it is `residue` modulo 2^known_bits, given aligned kernel arguments.
    int known_bits;
    int64_t residue;
    bool is_uncertain; // the stride holds for most work-items, or on some paths
} Estimate;

Estimate node_estimate(const Node *value);
Estimate linear_estimate(const Linear *value);

#endif
