// The program as a driver would see it: files joined, and taken out of their C++ wrappers.
#ifndef PASSES_PROGRAM_H
#define PASSES_PROGRAM_H

#include "passes/report.h"

// NULL if that is the request's text as it stands.
Text *program_assemble(const RewriteRequest *request, Report *report);

// What to write for a rewritten `program`: for one file, its text in that file's wrapper. Returns
// NULL, with a reason, if the wrapper cannot hold it.
GString *program_output(const RewriteRequest *request, Report *report, const Text *program,
                        const char **obstacle);

#endif
