// Spells the loops that stand in for the user's. They move the user's own variables, so any of
// them, or the user's loop, can take over after any iteration.
#ifndef PASSES_LOOPS_WIDE_LOOP_H
#define PASSES_LOOPS_WIDE_LOOP_H

#include "passes/loops/entry_tests.h"

enum { SEARCH_CHUNK = 16 };

typedef struct {
    FastPath *path;
    const Node *node;
    const Site *site;
    int step_bytes;
    const struct Stage *stage; // NULL unless it is staged
    Lines lines;               // what is being written: the set-up, and then the code
    const char *setup;
    GPtrArray *macro_tests; // those that the set-up has to make for itself
    GPtrArray *tests;       // between the set-up and the code
    const char *iteration, *at;
    const char *exit_label; // of a search
} WideLoop;

// wide_loop.c: the parts that all have.

const char *loop_fresh_name(const WideLoop *loop, const char *stem);
// What has been written so far runs before the tests.
void end_setup(WideLoop *loop);
// Adds "OPEN test && test CLOSE", for the macros' tests and then these.
void add_guarded(WideLoop *loop, const char *open, const GPtrArray *tests, const char *close);
void add_trace(WideLoop *loop);
// What an iteration still has to run of the condition: the count stands in for limits.
void add_condition(WideLoop *loop);
// Goes at the top of an unrolled loop that takes `index` to `iterations` in steps of `unit`. Breaks
// up its iterations, if they are too many for one chain of arithmetic.
void add_seam(WideLoop *loop, const char *index, int unit, int iterations);
// What ends each of the user's iterations, after a comma; or "".
const char *spell_step(WideLoop *loop);
// The user's body under this header, as `iterations` of an unrolled loop, or until `stop` holds.
void add_body(WideLoop *loop, const char *header, int iterations, const char *stop);
// The same under the usual header. `carries` is from spell_carries().
void add_iterations(WideLoop *loop, int iterations, const char *stop, const char *carries);
// Declares each window's start.
void add_starts(WideLoop *loop);
// Moves the starts on.
void add_advance(WideLoop *loop, const char *iterations);
// A test that these windows start on 16-byte boundaries.
const char *spell_aligned(WideLoop *loop, const GPtrArray *windows);

// steps.c: a loop whose count is known on entry.

void add_counted(WideLoop *loop);
// The bytes that a step's words must have room for.
int64_t step_size(const Window *window, Pace pace);
// Moves a wide stream's bytes for a step at any alignment. It may touch those of the iterations
// that are left, and `behind` more.
void add_transfer(WideLoop *loop, const Window *window, bool stores, Pace pace, const char *behind);
// Runs a step's iterations on the windows' words; with `may_stop`, only those that are due.
void add_step(WideLoop *loop, Pace pace, bool may_stop);

// short_loop.c: the same loop, when it is too short to widen.

// If that is worth a form of its own, ends in `else`. Call it before accesses are replaced.
void add_short(WideLoop *loop, Pace pace);

// search.c: a loop that may stop at any iteration.

void add_search(WideLoop *loop);

#endif
