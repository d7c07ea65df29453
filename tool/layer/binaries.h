// Remembers the source of each binary that a host takes from the driver, so that the host's own
// cache of binaries can stay on and still hide nothing.
#ifndef TOOL_LAYER_BINARIES_H
#define TOOL_LAYER_BINARIES_H

#include "tool/layer/builds.h"

typedef struct {
    char *source, *options, *build_id;
} Origin;

// `binaries` is what the driver has just given for CL_PROGRAM_BINARIES.
void remember_binaries(cl_program program, const Build *build, const char *source,
                       unsigned char *const *binaries);

// NULL unless all the binaries are known, and came from one build.
Origin *find_origin(cl_uint count, const size_t *lengths, const unsigned char *const *binaries);
void origin_free(Origin *origin);

#endif
