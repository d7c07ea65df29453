// Collects a rewrite's diagnostics and sites, located in the files as the user wrote them.
#ifndef PASSES_REPORT_H
#define PASSES_REPORT_H

#include "passes/pass.h"

Report *report_new(void);
// Hands over what was collected, and frees the report.
RewriteResult *report_finish(Report *report);
void result_free(RewriteResult *result);

// The text of a file, kept as long as the report.
const Text *report_file(Report *report, const char *path, const char *bytes, size_t length);
// `text` is the version of the main file that `span` may refer to.
Place report_place(Report *report, const Text *text, Span span);

// Returns NULL if it repeats an earlier one. `place.file` may be NULL.
Diagnostic *report_add(Report *report, Severity severity, Place place, const char *rule,
                       const char *message);
// Drops the notes that follow, as for a diagnostic that is not reported.
void report_skip(Report *report);
bool report_has_errors(const Report *report);

// The site of this name, made if there is none.
Site *report_site(Report *report, const char *name);
GPtrArray *report_sites(Report *report);
void report_kernel(Report *report, const KernelTraits *traits);
void report_include(Report *report, const char *path);

#endif
