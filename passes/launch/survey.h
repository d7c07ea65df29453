// Whether a kernel's launch may change, and what the kernel asks about it.
#ifndef PASSES_LAUNCH_SURVEY_H
#define PASSES_LAUNCH_SURVEY_H

#include "passes/pass.h"

typedef struct {
    Decl *kernel;
    const char *obstacle; // why the launch must stay; the rest is then incomplete
    GPtrArray *functions; // of Decl: all that it runs, callees first and the kernel last
    GHashTable *askers;   // the set of those that make a work-item query, or call one that does
    bool asks_groups, has_loops, has_atomics, has_images, has_floats;
    bool has_stray_pointers; // read from memory or made of an integer: they may reach any buffer
    int weight;
} Survey;

Survey survey_kernel(const Pass *pass, Decl *kernel);

// Whether this call's answer changes with the launch.
bool is_query(const Node *call);
// The dimension that a query names with a literal, or -1.
int query_dimension(const Node *call);

#endif
