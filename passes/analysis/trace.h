// Symbolic execution of a loop or a run of statements: every access to global or constant memory
// that it makes, with its address in terms of the values at entry and of loop counters.
#ifndef PASSES_ANALYSIS_TRACE_H
#define PASSES_ANALYSIS_TRACE_H

#include "passes/analysis/roots.h"
#include "passes/values/linear.h"

// A traced loop's counter stays below this, so that offsets fit in an int.
enum { ITERATION_LIMIT = 1 << 24 };

// A check that sets the first iterations apart does so for fewer than this.
enum { HEAD_LIMIT = 4 };

typedef struct {
    const Node *node;      // the object, or the call of a built-in
    const Node *site;      // the same, or the call in the region that leads to it
    const Type *type;      // of the object, or of the elements that the built-in moves
    const Linear *address; // NULL if unknown
    int64_t size;
    Roots roots;
    bool reads, writes;
    bool is_certain; // made on every iteration of the loops around it, before anything can leave
    bool in_helper;
    int order; // within an iteration
} Access;

// An async copy, with the values of its arguments; any of them may be unknown.
typedef struct {
    const Node *node;
    const Linear **arguments;
} TracedCall;

// A loop goes on while low < high, and their gap shrinks by `step` each iteration. Where that is
// not positive, the test holds for good once it holds.
typedef struct {
    const Node *test;
    const Linear *low, *high;         // at the first test
    const Node *low_node, *high_node; // one is NULL in `while (n)`
    bool is_inclusive;                // <=
    bool is_inequality;               // !=
    const Type *type;                 // in which they are compared
    int64_t step;
    guint accesses;    // how many the trace had once this was tested
    const Node *check; // the bounds check that it is a part of, or NULL
    bool is_negated;   // `test` is false while the loop goes on
} Limit;

// An inner loop whose iterations are counted at compile time: iteration = (variable - start) /
// step.
typedef struct {
    const Node *loop;
    Decl *variable;
    int64_t start, step;
} Count;

typedef struct {
    GPtrArray *accesses;  // of Access
    GPtrArray *calls;     // of TracedCall
    GHashTable *counts;   // ATOM_COUNTER -> Count
    GPtrArray *loops;     // of Node: all that were traced
    const Node *obstacle; // a label, or what else cannot be traced; the rest is then incomplete
    const Node *exit; // the first thing that may leave early: a jump, or a test that is no Limit
    const Node *uncounted; // an inner loop that has no Count
    int64_t cost;          // nodes run, with counted loops unrolled and helpers inlined

    // For a loop
    const Atom *counter;
    GPtrArray *limits; // of Limit: the tests that its condition starts with, then its bounds checks
} Trace;

// From just after the loop's initialisation.
Trace *trace_loop(Arena *arena, const Node *loop);
// The same for the iterations before a bounds check in the body, such as `if (start + i >= n)
// break`, first goes the other way. NULL if there is no such check, or the loop can still end
// early.
Trace *trace_loop_within_bounds(Arena *arena, const Node *loop);
Trace *trace_statements(Arena *arena, Node *const *statements, int count);

// What becomes of the numbers that a host may change.
typedef enum {
    NUMBERS_LIKELY, // terms, or where that helps the values that they have here, on a proviso
    NUMBERS_FREE,   // free numbers are terms. A guard must pin their types, and all other numbers
    NUMBERS_FIXED   // a guard must pin them all
} NumberMode;

// For async copies: statements of one block, or one loop with its initialisation, whose counter has
// no limit.
Trace *trace_copies(Arena *arena, const Node *first, const Node *last, NumberMode numbers);

// Whether the value is the same wherever in the region it is computed.
bool value_is_steady(const Linear *value);
// A packed struct or a typedef may place an object where its plain type could not be.
bool access_is_aligned(const Access *access);
bool trace_has_loop(const Trace *trace, const Node *node);
// The first limit whose gap shrinks. A loop that has any limits has such a one.
const Limit *trace_main_limit(const Trace *trace);
// Whether a loop's gap, given its provisos, is exactly its number of iterations. Otherwise a limit
// says only how many iterations are certain: in the test after those, its arithmetic may wrap.
bool gap_counts_iterations(const Trace *trace);
// Whether evaluating it where the program did not could fault: it reads memory or divides.
bool node_may_trap(const Node *root);
// Whether unrolling it is what keeps a private array in registers.
bool loop_indexes_private_array(const Node *loop);
// The operands of a chain of &&, in order.
GPtrArray *condition_tests(Arena *arena, const Node *condition);

#endif
