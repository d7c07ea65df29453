// Turns the passes' description of a kernel into the runtime's hints.
#ifndef TOOL_DEVICE_FACTS_H
#define TOOL_DEVICE_FACTS_H

#include "runtime/infer/facts.h"
#include "tool/device/workbench.h"

// Guesses from the text if libclang is absent. `second`, which may be NULL, adds its constants.
KernelFacts *gather_facts(Workbench *bench, const Source *second, const Signature *signature);

#endif
