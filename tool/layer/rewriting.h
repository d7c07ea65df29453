// Has a program's source rewritten by a child process, so that neither libclang nor a crash of it
// enters the host. The answers are cached, so that a later run starts no process.
#ifndef TOOL_LAYER_REWRITING_H
#define TOOL_LAYER_REWRITING_H

#include "tool/layer/answer.h"
#include "tool/layer/layer.h"

// The headers that clCompileProgram is given.
typedef struct {
    cl_uint count;
    const cl_program *programs;
    const char **names;
} Headers;

// The source, say. Empty if the driver has none.
char *program_text(cl_program program, cl_program_info name);

// Replaces the file in one step, so processes need no lock to share it.
bool store_in_cache(const char *path, const char *bytes, size_t length);

// Writes the source and its headers to a folder of the cache that is named after their contents.
// Returns the source's path, or NULL.
char *store_source(const char *source, Headers headers);

// `options` are the host's, and `extra` is NULL or more words for the rewriter. Returns NULL if
// `path` is, or if the rewriter gave no answer.
Answer *ask_rewriter(const char *path, const char *options, const char *const *extra);

// Of their present contents.
char *digest_files(char **paths);

#endif
