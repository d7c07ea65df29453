// What the passes found in each input, and the reports of it.
#ifndef TOOL_FINDINGS_H
#define TOOL_FINDINGS_H

#include "tool/options.h"
#include "tool/status.h"

typedef struct {
    const char *path;
    GString *text;          // NULL if it could not be read
    RewriteResult *result;  // likewise
    Diagnostic unreadable;  // the reason for that
    GPtrArray *diagnostics; // those to report, borrowed
} Input;

// Reads and rewrites a program of `count` files, named after the last. The passes must be
// available. Unless `is_written`, the rewrite goes only as far as the report needs.
Input *input_new(const Options *options, char *const *paths, unsigned count, bool is_written);
void input_free(Input *input);

// STATUS_BAD_INPUT if it has an error, else STATUS_FAULT if it has a finding.
Status input_status(const Input *input);

// Text goes to standard error, and the other formats to standard output.
void report_findings(const GPtrArray *inputs, Format format);

// In sarif.c.
void report_sarif(const GPtrArray *inputs);

#endif
