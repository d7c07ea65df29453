// What the fast paths of all shapes share: windows, the private copies of streams that stand in for
// their accesses, and the guard under which they may.
#ifndef PASSES_LOOPS_WINDOWS_H
#define PASSES_LOOPS_WINDOWS_H

#include "passes/config/assumptions.h"
#include "passes/edit/expression.h"
#include "passes/edit/fast_path.h"
#include "passes/edit/layout.h"
#include "passes/loops/extents.h"

// A stream and its partner, with the variables that hold them.
typedef struct {
    const Stream *stream;
    bool loads, stores;
    bool is_optional;  // a cell that is stored only if it has changed
    const char *name;  // of its elements; the helpers' macros make other names from it
    const char *type;  // of those
    int64_t unit;      // their size
    const char *start; // where it lies in memory
    const char *words; // a wide stream's bytes, four in each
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
    GPtrArray *wide;   // the windows of wide streams
    const char *count; // the variable that holds a loop's number of iterations
    bool tests_wrapping;
    const char *obstacle;
} FastPath;

// For a fast path that goes before `statements`, and copies or relies on them.
FastPath *fast_path_new(Pass *pass, const AccessPlan *plan, Node *const *statements, int count);
// Whether all could be spelled; else `obstacle` says why not.
bool fast_path_finish(FastPath *path);
// Sentences that say what it does, for the comment that opens it.
const char *fast_path_comment(const FastPath *path, int step);

// For a number or a vector, OpenCL's own name.
const char *type_name(Arena *arena, const Type *type);
const char *window_space(const Window *window); // "global" or "constant"
// The lowest address of a stream on the current iteration, and the type of that.
const char *spell_start(FastPath *path, const Window *window);
const char *window_pointer_type(FastPath *path, const Window *window);
// Declares the window's start, and the pitch of a batch.
void add_start(FastPath *path, Lines *lines, const Window *window);
// Declares the words for `size` bytes, with room to shift them.
void add_words(Lines *lines, const Window *window, int64_t size);
// Declares the elements in `size` bytes.
void add_elements(Lines *lines, const Window *window, int64_t size);
// Moves `size` bytes between the elements and byte `at` of the words.
void add_unpack(Lines *lines, const Window *window, int64_t size, const char *at);
void add_pack(Lines *lines, const Window *window, int64_t size, const char *at);
// Declares and loads the cells and the carried values; stores the cells.
void add_cell_loads(FastPath *path, Lines *lines);
void add_cell_stores(FastPath *path, Lines *lines);

// Where an access finds its element. In a run, all but `flag` are zero.
typedef struct {
    const char *iteration; // the variable that counts the iterations that are unpacked together
    int iterations;
    const char *in_step; // the same iteration's number within its step
    const char *flag;    // if given, an access stays as it is where this is false
} Position;

// Makes the speller put elements of the windows for the accesses.
void replace_accesses(FastPath *path, Position position);
// What ends an iteration, each part after a comma: it hands the carried values on.
const char *spell_carries(FastPath *path, Position position);

#endif
