// Measures which changed lines ran under launches that the user wrote in full. Lines that did not
// run are listed in a note, and do not affect the verdict.
#ifndef TOOL_DEVICE_WRITTEN_H
#define TOOL_DEVICE_WRITTEN_H

#include "runtime/verify/verdict.h"
#include "tool/device/workbench.h"

// After the launches have run.
void measure_written(Workbench *bench, Verification *verification, const GPtrArray *specs);

#endif
