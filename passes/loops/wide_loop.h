// Spells the loops that stand in for a byte loop. They move the user's own variables, so any of
// them, or the byte loop, can take over after any iteration.
#ifndef PASSES_LOOPS_WIDE_LOOP_H
#define PASSES_LOOPS_WIDE_LOOP_H

#include "passes/loops/cost.h"
#include "passes/loops/fast_path.h"

enum { SEARCH_CHUNK = 16 };

typedef struct {
    FastPath *path;
    const Node *node;
    const Site *site;
    int step_bytes;
    const struct Stage *stage; // NULL unless it is staged
    Lines lines;
    GPtrArray *macro_tests; // those that are not made outside
    const char *iteration;
    const char *exit_label; // of a search
} WideLoop;

// wide_loop.c: the parts that all have.

const char *loop_fresh_name(const WideLoop *loop, const char *stem);
void add_trace(WideLoop *loop);
// What an iteration still has to run of the condition: the count stands in for limits.
void add_condition(WideLoop *loop);
// Goes at the top of an unrolled loop that takes `index` to `iterations` in steps of `unit`. Breaks
// up its iterations, if they are too many for one chain of arithmetic.
void add_seam(WideLoop *loop, const char *index, int unit, int iterations);
// The user's loop for `iterations` iterations, or until `stop` holds if that is given.
void add_iterations(WideLoop *loop, int iterations, const char *stop);
// Declares each window's start.
void add_starts(WideLoop *loop);
// Moves the count and the starts on.
void add_advance(WideLoop *loop, const char *iterations);
// A test that these windows start on 16-byte boundaries.
const char *spell_aligned(WideLoop *loop, const GPtrArray *windows);

// steps.c: a loop whose count is known on entry.

// `tests` are those of fast_path_value_tests(). Leaves an `if` open.
void add_counted(WideLoop *loop, GPtrArray *tests);
// The bytes that a step's words must have room for.
int64_t step_size(const Window *window, Pace pace);
// Moves a step's bytes at any alignment. It may touch those of the iterations that are left, and
// `behind` more.
void add_transfer(WideLoop *loop, const Window *window, const char *function, Pace pace,
                  const char *behind);
// Runs the iterations of a whole step on the windows' words.
void add_whole_step(WideLoop *loop, Pace pace);

// short_loop.c: the same loop, when it is too short to widen.

// If that is worth a form of its own, leaves an `if` open. Call it before accesses are replaced.
bool add_short(WideLoop *loop, Pace pace);

// search.c: a loop that may stop at any iteration.

// Leaves an `if` open, unless there is nothing to test on entry.
void add_search(WideLoop *loop, GPtrArray *tests);

#endif
