// How `clrewrite exec` and the layer in the program that it runs talk to each other: settings go
// down in the environment, and events and tallies come back in files.
#ifndef TOOL_LAYER_SESSION_H
#define TOOL_LAYER_SESSION_H

#include <stdint.h>

#define LAYER_MODULE "clrewrite-layer.so"
#define PRELOAD_MODULE "clrewrite-preload.so"

#define ENV_LAYER "CLREWRITE_EXEC_LAYER"
// Shell-quoted words. Given a source's path, the command prints its answer; see answer.h.
#define ENV_REWRITER "CLREWRITE_EXEC_REWRITER"
#define ENV_INCLUDE_OPTIONS "CLREWRITE_EXEC_INCLUDE_OPTIONS" // to follow the host's
#define ENV_VERSION "CLREWRITE_EXEC_VERSION"                 // changes when the rewriter does
#define ENV_EVENTS "CLREWRITE_EXEC_EVENTS"
#define ENV_CACHE "CLREWRITE_EXEC_CACHE"
#define ENV_BUILD_OPTIONS "CLREWRITE_EXEC_BUILD_OPTIONS"
#define ENV_TRACE "CLREWRITE_EXEC_TRACE"
#define ENV_TALLIES "CLREWRITE_EXEC_TALLIES" // a folder; launches are timed if it is set
#define ENV_CAPTURE "CLREWRITE_EXEC_CAPTURE"
#define ENV_CAPTURE_LIMIT "CLREWRITE_EXEC_CAPTURE_LIMIT" // in MiB
#define ENV_TUNING "CLREWRITE_EXEC_TUNING"
#define ENV_PROFILES "CLREWRITE_EXEC_PROFILES"
#define ENV_NOTE_PROFILES "CLREWRITE_EXEC_NOTE_PROFILES"

// When tuning, a file beside each captured source names the device that it ran on.
#define CAPTURED_DEVICE_SUFFIX ".device"

// In the cache: a folder for each source, with its answers; and one folder that tells which source
// each binary came from, with the hosts' caches that depend on it.
#define CACHE_SOURCES "sources"
#define CACHE_BINARIES "binaries"
#define CACHE_PROFILES "profiles"

// With digits after it, a build option that only sets a host's cached binaries apart. The layer
// takes it out again.
#define CACHE_MARK "-DCLREWRITE_CACHE_"

// Printed, with a kernel's name, before the sites that one of its launches enters.
#define LAUNCH_TRACE_PREFIX "clrewrite-launch "

// One byte each.
typedef enum {
    EVENT_LAYER_LOADED,
    EVENT_CACHE_GREW,
    EVENT_PROGRAM_REWRITTEN,
    EVENT_PROGRAM_UNCHANGED,
    EVENT_PROGRAM_FAILED,
    EVENT_PROGRAM_WITHOUT_SOURCE,
    EVENT_KERNEL_RAN, // once for each distinct kernel, as are the next three
    EVENT_KERNEL_RAN_REWRITTEN,
    EVENT_KERNEL_RAN_REWRITTEN_ON_CPU,
    EVENT_KERNEL_RAN_REWRITTEN_ON_UNKNOWN_DEVICE,
    EVENT_KERNEL_RAN_RESHAPED, // once for each distinct kernel, be it this or the next
    EVENT_KERNEL_RAN_TUNED,
    EVENT_LAUNCH_CAPTURED,
    EVENT_COUNT
} SessionEvent;

// The launches of one kernel of one build. Each is a file that all processes map and add to, so
// nothing is lost when one of them is killed.
typedef struct {
    _Atomic uint64_t launches, rewritten_launches, timed_launches, nanoseconds;
    char program[9]; // the start of the build's id; empty if the source is unknown
    char kernel[1024];
} Tally;

#endif
