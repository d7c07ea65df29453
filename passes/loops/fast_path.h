// Spells what the fast paths of all shapes share: tests, addresses, and the private copies of
// streams that stand in for their accesses.
#ifndef PASSES_LOOPS_FAST_PATH_H
#define PASSES_LOOPS_FAST_PATH_H

#include "passes/config/assumptions.h"
#include "passes/edit/expression.h"
#include "passes/edit/layout.h"
#include "passes/loops/cost.h"
#include "passes/pass.h"

// A stream and its partner, with the variables that hold their bytes.
typedef struct {
    const Stream *stream;
    bool loads, stores;
    const char *bytes, *words, *start, *kept;
    const char *type; // of `bytes`
} Window;

typedef struct {
    Pass *pass;
    Arena *arena;
    const AccessPlan *plan;
    Span span; // of the statements, with their pragmas
    Assumptions *assumptions;
    Guard guard;
    Speller speller; // of the user's code, with its accesses replaced
    GPtrArray *windows;
    const char *count; // the variable that holds a loop's number of iterations
    const char *obstacle;
} FastPath;

// For a fast path that goes before `statements`, and copies or relies on them.
FastPath *fast_path_new(Pass *pass, const AccessPlan *plan, Node *const *statements, int count);
// Whether all could be spelled; else `obstacle` says why not.
bool fast_path_finish(FastPath *path);

const char *fast_path_condition(FastPath *path); // for #if
// Of char *; those of the macros are in `guard`. A loop's are for `count` iterations.
GPtrArray *fast_path_value_tests(FastPath *path);
// Adds "OPEN test && test CLOSE", on several lines if need be.
void lines_add_tests(Lines *lines, const char *open, const GPtrArray *tests, const char *close);

// How far a limit is from ending the loop on entry, or NULL.
const Linear *limit_gap(const FastPath *path, const Limit *limit);
// The number of iterations that the loop's limits allow, or NULL if it has none.
const char *spell_iterations(FastPath *path);
// Adds cheap tests that fail if the first limit allows too few iterations to pay. After
// spell_iterations().
void add_length_tests(FastPath *path, GPtrArray *tests, Pace pace);
// Adds those, and one that sets `count` to a multiple of the granule.
void add_count_tests(FastPath *path, GPtrArray *tests, Pace pace);
// Adds tests that pass only where the length tests fail, and set `count` to the gap of the only
// limit, whose step is 1. Fails if the gap is not safe to rely on without the other tests.
bool add_shortness_tests(FastPath *path, GPtrArray *tests, Pace pace);
// The lowest address of a stream on the current iteration.
const char *spell_start(FastPath *path, const Window *window);
const char *element_type(FastPath *path, const Access *access);
const char *window_pointer_type(FastPath *path, const Window *window);

const char *load_function(const Window *window);
// Declares the words for `size` bytes, with room to shift them.
void add_words(Lines *lines, const Window *window, int64_t size);
// Makes `lines` the alternative to some statements. They end within an `if` if `is_tested`, and
// may end within a plain block; either is closed here.
void edit_alternative(FastPath *path, const Node *first, const Node *last, Lines *lines,
                      bool is_tested);

// Makes the speller put elements of the windows' `bytes` for the accesses. `iteration` is the
// variable that counts `iterations` iterations, or NULL in a run. With `flag`, an access stays if
// that is false.
void replace_accesses(FastPath *path, const char *iteration, int iterations, const char *flag);

#endif
