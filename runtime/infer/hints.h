// What a kernel's source suggests about its launches: how many dimensions it has, which group sizes
// are likely, and what each parameter is used for. These only order the guesses; runs decide.
#ifndef RUNTIME_INFER_HINTS_H
#define RUNTIME_INFER_HINTS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool steers; // its value, or a buffer's contents, reach an address or a loop's condition
    bool indexes, counts; // which of the two
    int bounded_id;       // the dimension of the global id that it is compared with, or -1
    const char *channels; // an image's channel type, as a launch file spells it
    GArray *constants;    // of gint64: what its value, or its contents, are compared with
    char **fields; // of a struct, or a buffer of them: the built-in types that it holds; or NULL
} ParameterHints;

typedef struct {
    unsigned dimensions; // 0 if no work-item asks who it is
    bool uses_groups;    // local ids or memory, barriers or async copies
    bool uses_atomics;
    size_t required_local[3]; // by the second version; or zeros
    GArray *group_sizes;      // of gint64: likely sizes of a group along one dimension, best first
    unsigned count;
    ParameterHints *parameters;
} KernelHints;

// Assumes that every parameter steers.
KernelHints *hints_new(unsigned count);
// A rough reading of the whole file's text, for when there is no parser.
KernelHints *hints_guess(const char *text, unsigned count);
void hints_free(KernelHints *hints);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelHints, hints_free)

#endif
