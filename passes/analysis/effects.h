// What built-in functions do, and a summary of what any piece of code may do.
#ifndef PASSES_ANALYSIS_EFFECTS_H
#define PASSES_ANALYSIS_EFFECTS_H

#include "passes/front/unit.h"

typedef enum {
    BUILTIN_NONE,      // not a built-in
    BUILTIN_PURE,      // its result depends on its arguments alone
    BUILTIN_WORK_ITEM, // get_global_id() and its kin
    BUILTIN_LOAD,      // reads through its pointer: vloadN()
    BUILTIN_STORE,     // writes through its pointer: vstoreN(), sincos()
    BUILTIN_ATOMIC,    // reads and writes through its pointer, and orders nothing else
    BUILTIN_IMAGE,     // reads or writes an image
    BUILTIN_FENCE,     // may order memory between work-items: mem_fence(), atomic_cmpxchg()
    BUILTIN_BARRIER,   // of the whole work-group
    BUILTIN_COPY,      // async_work_group_copy() and its kin
    BUILTIN_WAIT,
    BUILTIN_COLLECTIVE, // any other function that work-items call together
    BUILTIN_PRINT,
    BUILTIN_UNKNOWN
} BuiltinKind;

BuiltinKind builtin_kind(const Node *call);
// An argument of a call; for a built-in, as it was before it became a generic pointer.
const Node *builtin_argument(const Node *argument);

// The elements between offsets 0 and 1 of vloadN(offset, p), vstoreN(data, offset, p) and their
// kin.
int builtin_stride(const Node *call);

#define SPACE_BIT(space) (1U << (space))
// The spaces that a pointer to this space may reach.
unsigned space_bits(Space space);

typedef struct {
    // Spaces reached through pointers, or in variables outside private memory. A generic pointer
    // counts as global, local and private.
    unsigned reads, writes;
    bool assigns; // has a side effect on a private variable; a callee's own do not count
    bool uses_images;
    bool converges;    // has a barrier, copy, wait or other collective call
    bool synchronises; // has a fence, a lock-like atomic or a volatile access to shared memory
    bool is_opaque;    // calls what we cannot see or prints, or has syntax that is not modelled
} Effects;

// Includes the functions that `node` calls.
Effects node_effects(const Node *node);
Effects function_effects(Decl *function);
// Whether evaluating it again, or not at all, changes nothing.
bool node_is_pure(const Node *node);

// Whether the parent of this object reads it, or writes it.
bool object_is_read(const Node *object);
bool object_is_written(const Node *object);

#endif
