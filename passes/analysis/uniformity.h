// Whether the work-items of a group agree on a value, and reach a statement together.
//
// Memory is taken to be free of races, so one address gives every work-item one value. A helper
// function is judged by all of its calls. The answers hold for this configuration only.
#ifndef PASSES_ANALYSIS_UNIFORMITY_H
#define PASSES_ANALYSIS_UNIFORMITY_H

#include "passes/front/unit.h"

typedef enum {
    UNIFORM,       // certainly
    MAYBE_UNIFORM, // not known
    DIVERGENT      // follows the work-item's own id, or what it alone has read
} Uniformity;

typedef struct {
    Uniformity level;
    const Node *cause; // unless UNIFORM: the expression or condition that differs, or NULL
} Agreement;

// For an object, this is about its address.
Agreement value_agreement(const Node *value);
// Whether all work-items run this statement or expression, equally often and together, or none.
Agreement reach_agreement(const Node *node);

#endif
