// Other macros under which two versions must be compared, because they differ in skipped code.
#ifndef TOOL_DEVICE_CONFIGURATIONS_H
#define TOOL_DEVICE_CONFIGURATIONS_H

#include "tool/device/workbench.h"

typedef struct {
    char *options;    // -D and -U, to follow the launch's own; NULL if none were found
    char *place;      // "PATH:LINE" of the branch
    char *macros;     // that it depends on
    char *function;   // that it lies in, or ""
    bool is_optional; // no branch needs it: it tries a changed condition, or another default
} Configuration;

// Of Configuration. `options` are those of a launch, or NULL. Unless `selects`, only lists the
// branches.
GArray *find_configurations(Workbench *bench, char *const *options, bool selects);

#endif
