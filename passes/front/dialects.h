// Vendors' additions to OpenCL C. A kernel may define the same names itself, so each is switched on
// only when a parse without it fails in the way that it cures.
#ifndef PASSES_FRONT_DIALECTS_H
#define PASSES_FRONT_DIALECTS_H

#include "passes/front/unit.h"

typedef struct {
    GPtrArray *arguments; // of char *: for clang, after the usual ones
    GString *header;      // to be read before the source
} Dialects;

// Adds what may cure these ParseErrors. Returns whether that was anything new.
bool dialects_extend(Dialects *dialects, const GPtrArray *errors);

#endif
