// The tool's way to the passes, which are loaded on first use because they need libclang.
#ifndef TOOL_REWRITER_H
#define TOOL_REWRITER_H

#include "passes/passes.h"
#include "tool/options.h"

// Returns NULL if the passes are loaded, else why they cannot be (libclang is absent).
const char *rewriter_unavailable(void);

// NULL if the passes cannot be loaded.
char *rewriter_clang_version(void);
char *rewriter_helpers_header(void);

// What the options ask for; change its fields for anything else. It borrows from its arguments.
RewriteRequest rewriter_request(const Options *options, const char *path, const GString *text);

// Returns NULL only if the passes cannot be loaded.
RewriteResult *rewriter_run(const RewriteRequest *request);

// Of KernelDescription. NULL if the passes cannot be loaded, or the text does not parse.
GPtrArray *rewriter_describe(const RewriteRequest *request, bool fast);

// See common/model.h. NULL for the same reasons.
GBytes *rewriter_model(const RewriteRequest *request, bool fast);

void rewrite_result_free(RewriteResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RewriteResult, rewrite_result_free)

// The result's errors and findings, and its remarks if asked for, each with its notes. The array
// borrows its Diagnostics.
GPtrArray *shown_diagnostics(const RewriteResult *result, bool remarks);
void print_diagnostics(const RewriteResult *result, bool remarks);

#endif
