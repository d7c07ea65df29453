// Adds each launch's device time to its kernel's Tally, without ever waiting for the device.
#ifndef TOOL_LAYER_TIMING_H
#define TOOL_LAYER_TIMING_H

#include "tool/layer/kernels.h"

// Takes a reference of its own to the event.
void time_launch(Kernel *kernel, cl_event event, bool is_rewritten);

// For the end of a process. Launches that have not finished stay untimed.
void collect_all_times(void);

#endif
