// What a fast path computes and tests at run time: its count, that narrow arithmetic does not wrap,
// and that ranges do not overlap.
#ifndef PASSES_LOOPS_ENTRY_TESTS_H
#define PASSES_LOOPS_ENTRY_TESTS_H

#include "passes/loops/pace.h"
#include "passes/loops/windows.h"

// Adds the tests of wrapping and overlap. A loop's are for `count` iterations.
void add_value_tests(FastPath *path, GPtrArray *tests);

// How far a limit is from ending the loop on entry, or NULL.
const Linear *limit_gap(const FastPath *path, const Limit *limit);
// The number of iterations that the loop's limits allow, or NULL if it has none.
const char *spell_iterations(FastPath *path);
// Adds a cheap test that fails if the loop is too short to pay. After spell_iterations().
void add_length_test(FastPath *path, GPtrArray *tests, Pace pace);
// Adds that, one that sets `count` to a multiple of the granule, and any of how far apart rows are.
void add_count_tests(FastPath *path, GPtrArray *tests, Pace pace);
// Whether that count is all of the loop's iterations.
bool count_is_complete(const FastPath *path, Pace pace);
// Adds tests that pass only where the length test fails, and set `count` to the gap of the only
// limit, whose step is 1. Fails if the gap is not safe to rely on without the other tests.
bool add_shortness_tests(FastPath *path, GPtrArray *tests, Pace pace);

#endif
