#ifndef TOOL_LAYER_KERNELS_H
#define TOOL_LAYER_KERNELS_H

#include "tool/layer/layer.h"

// What the host gave clSetKernelArg. All zeros if it set the argument in another way, or not at
// all.
typedef struct {
    size_t size;
    void *value;
} GivenArgument;

typedef struct {
    char *name;
    cl_program program;
    Build *build;
    cl_kernel twin;    // may be NULL
    GArray *arguments; // of GivenArgument; NULL unless launches are recorded
    int twin_failed;   // atomic, as is the next
    int has_run;
} Kernel;

// The arguments of clEnqueueNDRangeKernel.
typedef struct {
    cl_command_queue queue;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
} Enqueue;

#endif
