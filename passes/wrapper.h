// Kernels that are wrapped for a C++ host to #include: R"(...)" and STRINGIFY(...).
// The tool compiles this too, since the commands that only run kernels do without the passes.
#ifndef PASSES_WRAPPER_H
#define PASSES_WRAPPER_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    unsigned begin, end;
} Stretch;

typedef struct {
    GArray *stretches; // of Stretch: the OpenCL C, in order
    char *closer;      // what ends a raw string; NULL for a macro, which cannot hold a directive
} Wrapper;

// NULL for plain OpenCL C.
Wrapper *wrapper_find(const char *text);
void wrapper_free(Wrapper *wrapper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wrapper, wrapper_free)

// Overwrites any wrapper with spaces, so that the OpenCL C keeps its lines and columns.
void wrapper_blank(char *text);

#endif
