// Turns one value of a launch file, such as `random(64)`, into the argument for one parameter.
#ifndef RUNTIME_LAUNCH_ARGUMENT_H
#define RUNTIME_LAUNCH_ARGUMENT_H

#include "runtime/launch/launch.h"
#include "runtime/launch/term.h"

#define LAUNCH_BYTES_LIMIT ((guint64)64 << 30)
#define LAUNCH_ITEMS_LIMIT ((guint64)1 << 40)

typedef struct {
    Scope *scope;
    const Signature *signature;
    const char *folder; // where file() looks
    Argument *argument; // its parameter and seed are set already
    GBytes **data;
} ArgumentSlot;

bool argument_bind(const Term *term, const ArgumentSlot *slot, GError **error);

// A whole number from `least` to LAUNCH_ITEMS_LIMIT.
bool evaluate_count(const Term *term, Scope *scope, size_t least, size_t *count, GError **error);

#endif
