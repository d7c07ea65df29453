// Where copies write, and how often a loop of them runs: all the arithmetic that merging and fusing
// rest on. It is the tracer's, so narrow sums may wrap, and ids and group sizes may be anything.
//
// Every answer holds only under copies_guard(). `tests` receives conditions,
// of char *, that must hold just before the loop, and that all work-items agree on.
#ifndef PASSES_ASYNC_SPACING_H
#define PASSES_ASYNC_SPACING_H

#include "passes/async/rows.h"

// Whether two traced copies of one block write different bytes of one buffer.
bool copies_are_apart(Arena *arena, const Trace *trace, const Copy *a, const Copy *b);

// Whether, given the tests, no two rows of any one copy meet. Without `tests_pitch`, they
// only make sure that no sum wraps.
bool rows_are_apart(const Rows *rows, bool tests_pitch, GPtrArray *tests);
// Whether, given the tests, the loop's one limit tells exactly how many iterations it makes.
bool rows_are_counted(const Rows *rows, GPtrArray *tests);
bool rows_surely_run(const Rows *rows);

#endif
