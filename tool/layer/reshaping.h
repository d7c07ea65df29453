// Runs a launch by another plan than the host's, where a profile or the model gives one.
#ifndef TOOL_LAYER_RESHAPING_H
#define TOOL_LAYER_RESHAPING_H

#include "tool/layer/launches.h"

// False if it enqueued nothing. Invalid launches are left to the host's kernel, and its errors.
// `usual` is the kernel that would run otherwise.
bool enqueue_reshaped(cl_kernel handle, cl_kernel usual, Kernel *kernel, const Enqueue *call);

#endif
