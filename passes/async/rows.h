// A loop that does nothing but copy rows.
#ifndef PASSES_ASYNC_ROWS_H
#define PASSES_ASYNC_ROWS_H

#include "passes/analysis/copies.h"
#include "passes/analysis/trace.h"

typedef struct {
    Arena *arena;
    const Node *loop;
    GPtrArray *statements; // of Node, in order; an `if` stands for its test, and guards the rest
    GPtrArray *copies;     // of Copy
    GPtrArray *waits;      // of Node: statements
    const Trace *trace;
} Rows;

// Returns why it is not one, or NULL. `rows->copies` is empty if it has no copy of its own.
const char *rows_parse(const Node *loop, NumberMode numbers, Rows *rows);
// Why the loop's own waits are needed, or NULL. They may still be if one of the `tests` fails: see
// spacing.h.
const char *rows_obstacle(const Rows *rows, bool tests_pitch, GPtrArray *tests);
// Whether an `if` may skip the copy.
bool row_is_guarded(const Rows *rows, const Copy *copy);

#endif
