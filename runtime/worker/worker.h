// The worker is the only process that loads OpenCL drivers. Kernels may crash or hang it.
#ifndef RUNTIME_WORKER_WORKER_H
#define RUNTIME_WORKER_WORKER_H

#include "runtime/device/protocol.h"
#include "runtime/error.h"

#include <CL/cl.h>

typedef struct {
    char *source, *options;
    char **names; // of its kernels, as they are written
    cl_program program;
    GHashTable *kernels, *wrappers; // cl_kernel by name
} BuiltProgram;

// A buffer, image or sampler of the loaded launch.
typedef struct {
    cl_mem memory;
    cl_mem window; // a sub-buffer that starts at the argument's shift, if the driver allows one
    cl_sampler sampler;
    guint8 *first; // the contents before any run
    guint8 *kept;  // those after the last RUN_KEEP; NULL if they are the first
    bool changed;  // the device may no longer hold the first contents
} Binding;

typedef struct {
    cl_device_id device;
    DeviceInfo info;
    cl_context context;
    cl_command_queue queue;
    GPtrArray *programs; // of BuiltProgram
    Launch *launch;
    Binding *bindings;
    cl_kernel locator; // see serve_addresses
} Worker;

typedef bool Handler(Worker *worker, const Message *request, Message *reply, GError **error);
Handler serve_devices, serve_open;  // devices.c
Handler serve_build;                // programs.c
Handler serve_signature;            // signature.c
Handler serve_load, serve_read;     // memory.c
Handler serve_run, serve_addresses; // execute.c

// status.c: false, with RUNTIME_ERROR_REFUSED, unless the status is CL_SUCCESS.
bool succeeded(cl_int status, const char *action, GError **error);

// programs.c
BuiltProgram *program_at(const Worker *worker, unsigned index);
cl_kernel create_kernel(cl_program program, const char *name, GError **error);
cl_kernel program_kernel(const Worker *worker, BuiltProgram *program, const char *name,
                         GError **error);
// Builds `addition` after the program's source, or alone if `program` is NULL.
cl_kernel build_extra_kernel(const Worker *worker, const BuiltProgram *program,
                             const char *addition, const char *name, GError **error);

// memory.c
bool restore_memory(Worker *worker, GError **error);
bool collect_memory(Worker *worker, const RunRequest *request, RunReply *reply, GError **error);

// execute.c: runs one work-item, whose last argument is a buffer for `size` bytes of answer.
bool ask_kernel(const Worker *worker, cl_kernel kernel, unsigned last, void *answer, size_t size,
                GError **error);

#endif
