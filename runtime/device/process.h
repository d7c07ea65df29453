// A worker process, and calls to it that cannot take longer than they are given.
#ifndef RUNTIME_DEVICE_PROCESS_H
#define RUNTIME_DEVICE_PROCESS_H

#include "runtime/device/protocol.h"
#include "runtime/error.h"

typedef struct {
    GPid pid; // 0 unless it is running
    int socket;
    int pipes[2];
    GString *printed[2]; // standard output and standard error, during the last call
    size_t flood_bytes;  // of standard error, at which a call ends; if 0, the excess is dropped
} Process;

void process_init(Process *process);
void process_clear(Process *process);

bool process_start(Process *process, char **command, char **environment, GError **error);
// Ends the process and all that it started.
void process_stop(Process *process);

// The reply, or NULL. A crash, a hang or a flood leaves the process stopped.
Message *process_call(Process *process, const Message *request, double seconds, GError **error);

#endif
