// Spells the loops that stand in for a byte loop. They move the user's own variables, so any of
// them, or the byte loop, can take over after any turn.
#ifndef PASSES_BYTES_WIDE_LOOP_H
#define PASSES_BYTES_WIDE_LOOP_H

#include "passes/bytes/cost.h"
#include "passes/bytes/fast_path.h"

enum { SEARCH_CHUNK = 16 };

typedef struct {
    FastPath *path;
    const Node *node;
    const Site *site;
    int step_bytes;
    const struct Stage *stage; // NULL unless it is staged
    Lines lines;
    GPtrArray *macro_tests; // those that are not made outside
    const char *turn;
    const char *exit_label; // of a search
} WideLoop;

// wide_loop.c: the parts that all have.

const char *loop_fresh_name(const WideLoop *loop, const char *stem);
void add_trace(WideLoop *loop);
// What a turn still has to run of the condition: the count stands in for limits.
void add_condition(WideLoop *loop);
// Goes at the top of an unrolled loop that takes `index` to `turns` in steps of `unit`. Breaks up
// its turns, if they are too many for one chain of arithmetic.
void add_seam(WideLoop *loop, const char *index, int unit, int turns);
// The user's loop for `turns` turns, or until `stop` holds if that is given.
void add_turns(WideLoop *loop, int turns, const char *stop);
// Declares each window's start.
void add_starts(WideLoop *loop);
// Moves the count and the starts on.
void add_advance(WideLoop *loop, const char *turns);
// A test that these windows start on 16-byte boundaries.
const char *spell_aligned(WideLoop *loop, const GPtrArray *windows);

// steps.c: a loop whose count is known on entry.

// `tests` are those of fast_path_value_tests(). Leaves an `if` open.
void add_counted(WideLoop *loop, GPtrArray *tests);
// The bytes that a step's words must have room for.
int64_t step_size(const Window *window, Pace pace);
// Moves a step's bytes at any alignment. It may touch those of the turns that are left, and
// `behind` more.
void add_transfer(WideLoop *loop, const Window *window, const char *function, Pace pace,
                  const char *behind);
// Runs the turns of a whole step on the windows' words.
void add_whole_step(WideLoop *loop, Pace pace);

// short_loop.c: the same loop, when it is too short to widen.

// If that is worth a form of its own, leaves an `if` open. Call it before accesses are replaced.
bool add_short(WideLoop *loop, Pace pace);

// search.c: a loop that may stop at any turn.

// Leaves an `if` open, unless there is nothing to test on entry.
void add_search(WideLoop *loop, GPtrArray *tests);

#endif
