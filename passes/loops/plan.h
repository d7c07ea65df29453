// Which accesses of a traced region can move into private memory, and what must be tested first.
// This is legality alone: cost.h says whether it pays, and windows.h how it is spelled.
#ifndef PASSES_LOOPS_PLAN_H
#define PASSES_LOOPS_PLAN_H

#include "passes/analysis/trace.h"

typedef enum {
    SHAPE_RUN,   // statements, whose loops have constant counts
    SHAPE_LOOP,  // a loop whose count is known on entry
    SHAPE_SEARCH // a loop that may stop at any iteration; needs --assume-padded
} Shape;

enum { WIDEST_ACCESS = 16, SHORTEST_RUN = 8, LONGEST_RUN = 256, LONGEST_STRIDE = 32 }; // in bytes

// So that a pitch times a count of iterations fits in 64 bits.
#define LARGEST_RUN_TIME_PITCH (INT64_C(1) << 36)

typedef enum {
    STREAM_WIDE,    // neighbouring bytes, moved 16 at a time
    STREAM_BATCHED, // an element an iteration at any pitch, moved for several iterations at once
    STREAM_CELL,    // one element that stays where it is
    STREAM_CARRIED  // reads what `source` stored in the iteration before
} StreamKind;

// Bytes that the region is certain to read, or to write.
typedef struct Stream {
    StreamKind kind;
    const Linear *base; // the lowest address on the first iteration
    const Atom *root;   // its pointer
    Space space;
    const Linear *pitch; // bytes an iteration, or a period
    int64_t stride;      // the same as a number, for STREAM_WIDE; 0 in a run
    int period;          // the iterations that share an element, as in `p[i / 2]`
    int64_t span;        // bytes from `base` that one iteration covers
    const Type *element; // NULL if the members differ
    int64_t align;       // that `base` and `pitch` have in any defined launch
    bool stores;
    bool is_optional;       // a cell's store that may never be made
    GPtrArray *members;     // of Access: those that lie within it
    struct Stream *partner; // the stream of the other kind over the same bytes
    struct Stream *source;
} Stream;

// Two ranges of addresses that must not meet.
typedef struct {
    const Linear *a, *b;
} Separation;

typedef struct {
    Arena *arena;
    const Trace *trace;
    Shape shape;
    bool is_padded;
    GPtrArray *streams;
    GPtrArray *separations;
    GPtrArray *atoms;       // all that the tests and addresses evaluate
    const Linear *provisos; // 0, with the provisos of everything relied on

    // Why the last stream that was given up was; a plan without streams may have no reason.
    const char *reason;
    const Node *culprit;
    bool is_too_long;
    GPtrArray *families; // of GPtrArray of Access: those that are a constant distance apart
} AccessPlan;

AccessPlan *plan_new(Arena *arena, const Trace *trace, Shape shape, bool is_padded);
void plan_decline(AccessPlan *plan, const Node *culprit, const char *reason);
// A NULL reason leaves the plan's own.
void plan_drop(AccessPlan *plan, Stream *stream, const Node *culprit, const char *reason);
// Makes partners of the streams that load and store the same bytes.
void plan_pair_streams(const AccessPlan *plan);
// The stream that loads for this access, or stores for it; or NULL.
Stream *plan_stream_of(const AccessPlan *plan, const Access *access, bool stores);
bool plan_has(const AccessPlan *plan, StreamKind kind);

// Whether this plan is the place to consider it.
bool access_is_candidate(const AccessPlan *plan, const Access *access);
// Why no private copy could stand in for it, going by its type and its text; or NULL.
const char *access_obstacle(const AccessPlan *plan, const Access *access);
bool types_match(const Type *a, const Type *b);
const Access *stream_first(const Stream *stream);
bool stream_has(const Stream *stream, const Access *access);
// A member that both reads and writes is replaced only if the stream has a partner.
bool stream_replaces(const Stream *stream, const Access *access);

// These add streams as if nothing overlapped, and leave alone what the plan has taken already.

// elements.c
void plan_cells(AccessPlan *plan);
// The streams that carry values have no source until plan_sources().
void plan_carried(AccessPlan *plan);
void plan_batches(AccessPlan *plan, bool loads);
void plan_sources(AccessPlan *plan);
// streams.c
void plan_wide_streams(AccessPlan *plan, bool loads, bool stores);

// hazards.c: adds the tests that the streams need, and drops those that no test can make safe.
void plan_hazards(AccessPlan *plan);
// contraction.c: the float product that might newly be fused with a sum, or NULL.
const Node *plan_contraction(const AccessPlan *plan);

#endif
