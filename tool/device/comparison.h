// What verify does with each kernel: runs the launches that the user wrote, infers the others, and
// measures how much of what changed they reach.
#ifndef TOOL_DEVICE_COMPARISON_H
#define TOOL_DEVICE_COMPARISON_H

#include "tool/device/pair.h"

// `specs` are the launch file's; with none, every kernel is inferred. Fails only on bad input, or
// if the original does not build.
bool compare_versions(Workbench *bench, const Pair *pair, Verification *verification,
                      const GPtrArray *specs, GError **error);

#endif
