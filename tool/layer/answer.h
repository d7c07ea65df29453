// What the rewriter tells the layer about one source: through a pipe, and then from the cache.
#ifndef TOOL_LAYER_ANSWER_H
#define TOOL_LAYER_ANSWER_H

#include "passes/launches.h"

#include <glib.h>
#include <stdbool.h>

// No pointer is NULL.
typedef struct {
    gboolean parsed;
    gboolean may_be_kept;   // it holds for as long as `files` and `rivals` stay as they are
    gboolean has_variables; // at program scope, that kernels can change
    gboolean order_matters; // an included file is in the current folder, and in another too
    char *messages;
    char *text;       // the rewrite; empty if it would be no gain over the source
    char **functions; // those that it changes; empty if that could be any
    char **files;     // that the source includes
    char **rivals;    // paths at which a new file might hide one of those
    GArray *kernels;  // of KernelTraits
} Answer;

GBytes *answer_encode(const Answer *answer);
// NULL if the bytes are cut short or damaged.
Answer *answer_decode(GBytes *bytes);
void answer_free(Answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)

#endif
