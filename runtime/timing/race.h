// Times versions of a kernel file against each other, on buffers that stay on the device.
#ifndef RUNTIME_TIMING_RACE_H
#define RUNTIME_TIMING_RACE_H

#include "runtime/timing/statistics.h"
#include "runtime/verify/lab.h"

// No device runs a kernel in less. A driver with no clock gives 0 or 1 ns.
#define QUICKEST_KERNEL_MS 1e-5

typedef struct {
    Estimate ms;      // kernel time, summed over the launches
    Estimate speedup; // over the first version
    double build_ms;
    unsigned rounds;
} Standing;

// The versions take turns, in an order that rotates, for about `seconds` a launch. Enter one twice
// to get a control. On failure, `failed` is the version to blame.
bool race(const Lab *lab, const GPtrArray *launches, const Source *const *versions, unsigned count,
          double seconds, Standing *standings, unsigned *failed, GError **error);

#endif
