// The OpenCL layer of `clrewrite exec`.
//
// The host's programs and kernels are made and built exactly as it asks, and are the only ones that
// it ever sees. Beside each, the layer keeps a twin made from the rewritten source, gives it the
// same arguments, and launches it instead. So the binaries that a host caches are never rewritten
// ones, and the original is at hand whenever a twin fails.
#ifndef TOOL_LAYER_LAYER_H
#define TOOL_LAYER_LAYER_H

#include "passes/passes.h"
#include "tool/layer/calls.h"
#include "tool/layer/session.h"

#include <glib.h>
#include <stdbool.h>

// The next layer, or the loader.
extern cl_icd_dispatch next;

// From the environment; see session.h.
typedef struct {
    char **rewriter;
    char *include_options, *version, *events, *cache, *build_options;
    bool trace, explains;
    PassSet passes;
    char *profiles;        // their folder
    bool notes_profiles;   // the user named it, and is told of those that do not match
    bool is_tuning;        // launches are recorded for exec --tune
    char *tallies;         // NULL if launches are not timed
    char *capture;         // NULL if launches are not recorded
    guint64 capture_limit; // in bytes
} Settings;

extern Settings settings;

void record_event(SessionEvent event);

// True only for the first call with this text in the process.
bool first_time(const char *format, ...) G_GNUC_PRINTF(1, 2);

// What the layer keeps for an OpenCL object, for as long as the host holds that object.
void track(void *object, void *record, GDestroyNotify destroy);
void *tracked(void *object);
void hold(void *object);
void let_go(void *object);

// Answers a clGet...Info call.
cl_int give_info(const void *answer, size_t answer_size, size_t room, void *value, size_t *size);

#define DECLARE_HANDLER(handler, result, name, parameters, arguments)                              \
    result CL_API_CALL handler parameters;
LAYER_CALLS(DECLARE_HANDLER)

#endif
