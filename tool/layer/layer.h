// The OpenCL layer of `clrewrite exec`.
//
// The host's programs and kernels are made and built exactly as it asks, and are the only ones that
// it ever sees. Beside each, the layer keeps a twin made from the rewritten source, gives it the
// same arguments, and launches it instead. So the binaries that a host caches are never rewritten
// ones, and the original is at hand whenever a twin fails.
#ifndef TOOL_LAYER_LAYER_H
#define TOOL_LAYER_LAYER_H

#include "tool/layer/session.h"

// A layer sees the calls of every version.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl_layer.h>
#include <glib.h>
#include <stdbool.h>

// The next layer, or the loader.
extern cl_icd_dispatch next;

// From the environment; see session.h.
typedef struct {
    char **rewriter;
    char *events, *cache, *build_options;
    bool trace;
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

// One build of one of the host's programs. A GAtomicRcBox, which never changes once it is shared.
typedef struct {
    char *path;      // of the source, in the cache; NULL if it was linked from several
    char *options;   // as the host gave them
    char *id;        // a digest of what the build was made from
    GString *whole;  // the source with its included files, when launches are recorded
    cl_program twin; // may be NULL; or unchanged, and there only to tell its parameters' names
    bool is_rewritten;
} Build;

// The program's latest build, or NULL. Borrowed.
Build *program_build(cl_program program);
void build_release(Build *build);

void intercept_programs(cl_icd_dispatch *dispatch);
void intercept_kernels(cl_icd_dispatch *dispatch);

#endif
