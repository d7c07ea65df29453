// How fast the device moves memory at best.
#ifndef RUNTIME_TIMING_BANDWIDTH_H
#define RUNTIME_TIMING_BANDWIDTH_H

#include "runtime/verify/lab.h"

// In GB/s read and written, by a plain copy of buffers larger than the caches. 0 on a simulator, or
// if the copy does not run.
double measure_bandwidth(const Lab *lab);

#endif
