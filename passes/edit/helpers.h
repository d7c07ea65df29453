// The block of switches and helper functions that goes at the top of an output.
#ifndef PASSES_EDIT_HELPERS_H
#define PASSES_EDIT_HELPERS_H

#include "passes/config/generated.h"
#include "passes/edit/edits.h"

// Each is a file in helpers/, which CMake turns into a string.
typedef enum {
    HELPER_SWITCHES,
    HELPER_MACRO_TESTS,
    HELPER_WORDS,
    HELPER_LOAD_GLOBAL,
    HELPER_LOAD_CONSTANT,
    HELPER_STORE,
    HELPER_SEARCH,
    HELPER_ZERO,
    HELPER_BYTE,
    HELPER_GROUP,
    HELPER_STAGE,
    HELPER_ALIGNED,
    HELPER_COPY,
    HELPER_COUNT
} Helper;

typedef unsigned HelperSet;
#define HELPER_BIT(helper) (1U << (helper))

// Names for `#if`, defined by HELPER_SWITCHES. Each follows -DCLREWRITE_FAST if that is given.
#define SWITCH_GPU SWITCH_PREFIX "GPU" // by default, on known GPUs
#define SWITCH_ANY SWITCH_PREFIX "ANY" // by default, everywhere

// Adds those helpers that the file does not have yet. Those for wide accesses go under `fast`.
void helpers_add(Edits *edits, Unit *unit, HelperSet helpers, const char *fast);

#endif
