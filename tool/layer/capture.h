// Records launches as source and launch files, for verify, bench and tune.
#ifndef TOOL_LAYER_CAPTURE_H
#define TOOL_LAYER_CAPTURE_H

#include "runtime/launch/file.h"
#include "tool/layer/launches.h"

typedef struct {
    const Kernel *kernel;
    const Enqueue *call;
    LaunchSpec *spec;
    GHashTable *files; // GBytes by name
    guint64 bytes;     // of them all
    guint64 room;      // the most that they may have
} Snapshot;

// Reads what the launch is about to start from. NULL if it is not to be recorded.
Snapshot *snapshot_take(const Kernel *kernel, const Enqueue *call);
// Frees the snapshot, after writing it if the driver accepted the launch.
void snapshot_finish(Snapshot *snapshot, bool accepted);

// Whether a user event is unset. Waiting for a queue could then be waiting for ever.
bool host_holds_back_commands(void);

// In arguments.c. Adds a key for each parameter; or returns why it cannot.
const char *describe_arguments(Snapshot *snapshot);

#endif
