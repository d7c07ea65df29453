// What the launches that a user wrote in full miss of a change. That is only ever a note.
#ifndef TOOL_DEVICE_WRITTEN_H
#define TOOL_DEVICE_WRITTEN_H

#include "runtime/verify/verdict.h"
#include "tool/device/workbench.h"

// After the launches have run.
void measure_written(Workbench *bench, Verification *verification, const GPtrArray *specs);

#endif
