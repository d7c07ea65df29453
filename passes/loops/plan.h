// Which byte accesses of a traced region can be made wide, and what must be tested first.
// This is legality alone: cost.h says whether it pays, and fast_path.h how it is spelled.
#ifndef PASSES_LOOPS_PLAN_H
#define PASSES_LOOPS_PLAN_H

#include "passes/analysis/trace.h"

typedef enum {
    SHAPE_RUN,   // statements, whose loops have constant counts
    SHAPE_LOOP,  // a loop whose count is known on entry
    SHAPE_SEARCH // a loop that may stop at any iteration; needs --assume-padded
} Shape;

enum { SHORTEST_RUN = 8, LONGEST_RUN = 256, LONGEST_STRIDE = 32 };

// Neighbouring bytes that the region is certain to read, or to write.
typedef struct Stream {
    const Linear *base; // the lowest address on the first iteration
    const Atom *root;   // its pointer
    Space space;
    int64_t stride; // bytes an iteration; 0 in a run
    int64_t span;   // bytes from `base` that one iteration covers
    bool stores;
    GPtrArray *members;     // of Access: those that lie within it
    struct Stream *partner; // the stream of the other kind over the same bytes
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
    bool uses_restrict;

    // Why the last stream that was given up was; a plan without streams may have no reason.
    const char *reason;
    const Node *culprit;
    bool is_too_long;
} AccessPlan;

// A value over all iterations: from `low` - fall * (iterations - 1), `width` + (rise + fall) *
// (iterations - 1).
typedef struct {
    const Linear *low;
    int64_t width, rise, fall;
} Extent;

Extent linear_extent(const AccessPlan *plan, const Linear *value);
// The one pointer that an address starts from, or NULL.
const Atom *address_root(const Linear *address);
bool access_is_byte(const Access *access);
bool stream_has(const Stream *stream, const Access *access);
// A member that both reads and writes is replaced only if the stream has a partner.
bool stream_replaces(const Stream *stream, const Access *access);
void plan_drop(AccessPlan *plan, Stream *stream, const Node *culprit, const char *reason);

// Finds the streams, as if nothing overlapped.
AccessPlan *plan_streams(Arena *arena, const Trace *trace, Shape shape, bool is_padded, bool loads,
                         bool stores);
// Adds the tests that the streams need, and drops those that no test can make safe.
void plan_hazards(AccessPlan *plan);

#endif
