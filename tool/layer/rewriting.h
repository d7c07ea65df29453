// Has a program's source rewritten by a child process, so that neither libclang nor a crash of it
// enters the host.
#ifndef TOOL_LAYER_REWRITING_H
#define TOOL_LAYER_REWRITING_H

#include "tool/layer/layer.h"

// The headers that clCompileProgram is given.
typedef struct {
    cl_uint count;
    const cl_program *programs;
    const char **names;
} Headers;

char *program_source(cl_program program);

// Writes the source and its headers to a folder of the cache that is named after their contents.
// Returns the source's path, or NULL.
char *store_source(const char *source, Headers headers);

// Returns NULL on any failure. With only_inline, included files are inlined and no pass is run.
GString *rewrite_in_child(const Build *build, bool only_inline);

#endif
