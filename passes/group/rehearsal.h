// A rehearsal interprets a kernel for the work-items of one group, with real ids but with unknown
// arguments and data. It records their barriers and accesses for the rules to read, so a finding
// comes with work-items that show it.
//
// Both arms of a branch that the ids do not settle are run, each on its premise. A long loop makes
// its first iterations, and then its last or one that stands for the rest. Functions that use goto,
// and very large included ones, are skipped. What a rehearsal does not see is not proved absent.
#ifndef PASSES_GROUP_REHEARSAL_H
#define PASSES_GROUP_REHEARSAL_H

#include "passes/group/number.h"

typedef struct {
    int64_t size[3];
    int64_t group;                // its id in dimension 0; the others are 0
    const Node *barrier_before;   // a statement to be given a barrier, to try out a fix
    const Node *barrier_to_fence; // a barrier to be given the local fence
    const Decl *guessed;          // an integer parameter that is not left unknown,
    int64_t guess;                // and its value
} Shape;

// What must hold for a work-item to get somewhere. Lists share their tails.
typedef struct Premise {
    Test test;
    const Node *condition;
    bool is_loop_test, is_in_loop, is_in_later_iteration;
    bool is_repeated; // in a loop other than the one that it is the test of
    uint64_t hash;    // of the whole list
    const struct Premise *next;
} Premise;

typedef struct Cell Cell;

// A variable, or what a parameter of the entry function points to.
struct Object {
    const Decl *decl;
    const Type *type; // for a parameter's target, that of one element
    int64_t size;     // 0 if unknown
    Space space;
    bool has_escaped; // we lost track of a pointer into it, so it may hold anything

    // Private.
    Cell *cells;
    int64_t cell_size, cell_count;
    unsigned stored;
};

// Where a work-item is.
typedef struct {
    const Node *node;
    const Node *call; // the entry function's call that leads to `node`, or NULL
    const Premise *premises;
    int item; // its linear local id
} Moment;

// An access to local memory.
typedef struct {
    Moment at;
    Number address;
    int64_t size; // 0 for a store that may be anywhere in the object
    bool reads, writes, is_atomic;
    bool is_ordered;   // it follows a lock, or whatever else may order it
    bool value_varies; // what is stored comes from the work-item's id
    uint64_t value;    // a hash of what is stored
    uint64_t lanes;    // of a swizzle: equal only for the same lanes; 0 for the whole
    uint64_t phase;    // a hash of the fences before it
    int fences;
    const Node *unfenced; // the last barrier since then, which lacked the local fence
} Touch;

// A barrier is reached.
typedef struct {
    Moment at;
    uint64_t place; // tells the calls of one helper apart
    bool is_vague;  // not a barrier, but skipped code that may hold some
} Arrival;

typedef enum {
    EVENT_OUTSIDE_OBJECT, // `number` is the address
    EVENT_OUTSIDE_ARRAY,  // `number` is an index into `array`, a row or a member
    EVENT_CAST_ACCESS,    // `number` is an address that was cast to a wider type
    EVENT_UNSET_USE       // `number` decides a branch or an address, or leaves private memory
} EventKind;

// Only the first few of one kind, place and work-item are kept.
typedef struct {
    EventKind kind;
    Moment at;
    Number number;
    const Node *array;
    bool is_in_later_iteration;
} Event;

typedef struct {
    Decl *entry;
    Shape shape;
    GArray *touches;     // of Touch; each work-item's are together and in order
    GArray *events;      // of Event
    GPtrArray *arrivals; // for each work-item that ran, a GArray of Arrival that ends in no node
    GPtrArray *locals;   // of Object: the local memory that was met
    GHashTable *indexed; // in a group of one: the Nodes that accessed an object of known size
    unsigned local_dimensions, global_dimensions; // bits: those whose ids were asked for
    bool items_differ;                            // the ids steered something that is recorded
    bool items_meet;                              // there are barriers, or accesses to local memory
    int64_t other_group;                          // one that may behave otherwise, or 0
    bool is_partial;                              // a work-item was stopped before its end
    long steps;
    struct Item *item; // private
} Rehearsal;

bool function_can_run(Decl *function);
// Runs work-item 0 alone.
Rehearsal *rehearsal_new(Arena *arena, Decl *entry, Shape shape);
// Runs the last work-item, which is the likeliest to leave an array.
void rehearsal_glance(Rehearsal *rehearsal);
// Runs those that meet most faults: at the ends of each dimension, and around powers of two.
void rehearsal_sample(Rehearsal *rehearsal);
// The steps that all of its work-items are likely to take.
long rehearsal_cost(const Rehearsal *rehearsal);
// Runs all the others. Fails if that would take too long, or one of them could not be followed.
bool rehearsal_complete(Rehearsal *rehearsal);

// The bit of Number.origins that stands for a kernel's parameter, or 0.
unsigned parameter_origin(const Decl *parameter);

int64_t shape_volume(Shape shape);
void shape_item_id(Shape shape, int item, int64_t id[3]);

// Declares `each` and visits the elements of a GArray.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_RECORD(type, each, array)                                                         \
    for (const type *each = (const type *)(void *)(array)->data,                                   \
                    *each##_end = each ? each + (array)->len : NULL;                               \
         each != each##_end; each++)
#define FOR_EACH_PREMISE(each, list) for (const Premise *each = (list); each; each = each->next)
// NOLINTEND(bugprone-macro-parentheses)

#endif
