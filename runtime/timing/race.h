// Times versions of a kernel against each other, on buffers that stay on the device.
#ifndef RUNTIME_TIMING_RACE_H
#define RUNTIME_TIMING_RACE_H

#include "runtime/timing/statistics.h"
#include "runtime/verify/lab.h"

typedef struct {
    Program *program;
    Estimate ms;
    Estimate speedup; // over the first entrant
} Entrant;

// The entrants take turns, in an order that rotates, for about `seconds`. Enter a program twice to
// get a control. Returns the number of rounds, or 0 with the index of the entrant that failed.
unsigned race(const Lab *lab, const Launch *launch, Entrant *entrants, unsigned count,
              double seconds, unsigned *failed, GError **error);

#endif
