// How `clrewrite exec` and the layer in the program that it runs talk to each other: settings go
// down in the environment, and events come back in a file, one byte each.
#ifndef TOOL_LAYER_SESSION_H
#define TOOL_LAYER_SESSION_H

#define LAYER_MODULE "clrewrite-layer.so"

// Shell-quoted words. Given a source's path, the command prints its rewrite and then a NUL byte.
#define ENV_REWRITER "CLREWRITE_EXEC_REWRITER"
#define ENV_EVENTS "CLREWRITE_EXEC_EVENTS"
#define ENV_CACHE "CLREWRITE_EXEC_CACHE"
#define ENV_BUILD_OPTIONS "CLREWRITE_EXEC_BUILD_OPTIONS"
#define ENV_TRACE "CLREWRITE_EXEC_TRACE"
#define ENV_CAPTURE "CLREWRITE_EXEC_CAPTURE"
#define ENV_CAPTURE_LIMIT "CLREWRITE_EXEC_CAPTURE_LIMIT" // in MiB

// Printed, with a kernel's name, before the sites that one of its launches enters.
#define LAUNCH_TRACE_PREFIX "clrewrite-launch "

typedef enum {
    EVENT_LAYER_LOADED,
    EVENT_PROGRAM_REWRITTEN,
    EVENT_PROGRAM_UNCHANGED,
    EVENT_PROGRAM_FAILED,
    EVENT_PROGRAM_WITHOUT_SOURCE,
    EVENT_KERNEL_RAN, // once for each distinct kernel, as are the next two
    EVENT_KERNEL_RAN_REWRITTEN,
    EVENT_KERNEL_RAN_REWRITTEN_ON_CPU,
    EVENT_LAUNCH_CAPTURED,
    EVENT_COUNT
} SessionEvent;

#endif
