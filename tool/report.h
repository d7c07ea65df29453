// Reports for programs, on standard output. Users' text stays text, whatever its bytes.
#ifndef TOOL_REPORT_H
#define TOOL_REPORT_H

#include <jansson.h>

// A JSON string, or null for NULL.
json_t *json_text(const char *text);

// Prints the report, and drops the reference to it.
void print_json(json_t *report);

typedef enum { JUNIT_PASSED, JUNIT_FAILED, JUNIT_ERROR, JUNIT_SKIPPED } JunitOutcome;

typedef struct {
    const char *name, *classname;
    JunitOutcome outcome;
    const char *message, *details; // may be NULL
} JunitCase;

void print_junit(const char *suite, const JunitCase *cases, size_t count);

#endif
