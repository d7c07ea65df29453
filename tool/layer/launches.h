#ifndef TOOL_LAYER_LAUNCHES_H
#define TOOL_LAYER_LAUNCHES_H

#include "tool/layer/kernels.h"

// The arguments of clEnqueueNDRangeKernel.
typedef struct {
    cl_command_queue queue;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_task; // the host called clEnqueueTask, and its event says so
} Enqueue;

#endif
