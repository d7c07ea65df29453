// Measures the most bytes a second that the device's memory moves, by timing a plain copy.
#ifndef RUNTIME_TIMING_BANDWIDTH_H
#define RUNTIME_TIMING_BANDWIDTH_H

#include "runtime/verify/lab.h"

// In GB/s read and written, by a plain copy of buffers larger than the caches. 0 on a simulator, or
// if the copy does not run.
double measure_bandwidth(const Lab *lab);

#endif
