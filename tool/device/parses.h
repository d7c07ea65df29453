// What the commands that run kernels learn by parsing them: each kernel's description and model,
// the changes between two versions, and hints for inferring launches. Each parse is cached.
#ifndef TOOL_DEVICE_PARSES_H
#define TOOL_DEVICE_PARSES_H

#include "runtime/infer/hints.h"
#include "runtime/model/changes.h"
#include "tool/device/workbench.h"

// Of KernelDescription; empty if libclang is absent or rejects it. The workbench owns the result.
const GPtrArray *describe_source(Workbench *bench, const Source *source, bool fast);
// NULL if there is none.
const KernelDescription *describe_kernel(Workbench *bench, const Source *source, bool fast,
                                         const char *kernel);

// With a launch's options. NULL if libclang is absent or rejects it. The workbench owns the result.
const FileModel *model_source(Workbench *bench, const Source *source, char *const *options,
                              bool fast);

// `second` may be NULL. The kernels and options are the section's, which may be NULL too.
Changes *find_changes(Workbench *bench, const Source *second, const char *kernel,
                      const LaunchSpec *section);

// Guesses from the text if libclang is absent. `second`, which may be NULL, adds its constants and
// what it needs of the grid.
KernelHints *gather_hints(Workbench *bench, const Source *second, const Signature *signature,
                          char *const *options);

#endif
