// The work-item that a rehearsal is running. Only the files of this folder include this.
#ifndef PASSES_GROUP_ITEM_H
#define PASSES_GROUP_ITEM_H

#include "passes/group/rehearsal.h"

// In order of how much they leave.
typedef enum { GO_ON, GO_CONTINUE, GO_BREAK, GO_RETURN } Outcome;

// Past the first limit a work-item skips calls and loops; at the second it stops.
enum { STEPS_AT_EASE = 20000, STEPS_AT_MOST = 60000 };

enum { RECENT_VARIABLES = 256 };

struct Cell {
    Number value;
    bool was_set; // on some path
    unsigned born, logged, seen;
};

typedef struct {
    Cell *cell;
    Number value; // before the change; for a first arm that was taken back, after it
} Change;

typedef struct Frame {
    const Decl *function;
    Number result;
    bool has_result;
    struct Frame *outer;
} Frame;

typedef struct Item {
    Rehearsal *rehearsal;
    Arena *arena;
    GHashTable *objects, *event_counts;
    Object *recent[RECENT_VARIABLES]; // in front of `objects`, which is slower
    GArray *trail;                    // of Change: those to cells, so that they can be taken back
    bool *has_run;
    unsigned clock;

    // Set anew for each work-item.
    struct {
        Moment at;
        int64_t id[3];
        GArray *arrivals;
        long steps;
        Frame *frame;
        uint64_t place, phase;
        int fences, loops, later_loops;
        unsigned last_fence, region_start;
        const Node *unfenced;
        bool is_ordered;
        unsigned maybe_jumps; // a bit for each Outcome that it may have had, and that is pending
    } now;
} Item;

// Memory

// An object, or some lanes of one.
typedef struct {
    const Node *node;
    Number address;
    int64_t size;
    bool is_part, is_atomic;
    const Node *cast;  // what follows the pointer, if that was cast to a wider type
    const Node *array; // a row or member that `index` leaves
    int64_t index;
} Place;

Object *variable_object(Item *item, const Decl *variable);
// A short cut for most loads: the value of a private variable that only its name leads to, or NULL.
const Number *variable_value(Item *item, const Decl *variable);
Object *target_object(Item *item, const Decl *parameter);
// Starts a private variable's life; with no `value`, it is unset.
Object *object_define(Item *item, const Decl *variable, const Number *value);
Number place_load(Item *item, const Place *place);
// `is_update` if it stores what it computed from a load of the same place.
void place_store(Item *item, const Place *place, Number value, bool is_update);
// Code that was not run may have stored there. What only accumulates stays unset.
void object_forget(Item *item, Object *object, const void *code, bool only_accumulates);
void pointer_lose(Number pointer);
// One of two numbers, as the test decides.
Number number_either(Number a, Number b, const Test *test);

// Code that may not run, or not to its end

typedef struct {
    unsigned mark, start, outer_start, outer_jumps;
    const Premise *premises;
} Region;

Region region_open(Item *item);
// `own` is the jump that ends the region, or GO_ON. Returns how the code after it goes on.
Outcome region_close(Item *item, const Region *region, Outcome own, Outcome outcome);
void cell_set(Item *item, Cell *cell, Number value);
void cell_blur(Item *item, Cell *cell, uint64_t cause, unsigned origins, bool may_stay_unset);

// A truth value, which is known if the premises settle it.
Number item_decide(Item *item, Number value, const Node *condition);
void item_assume(Item *item, Test test, const Node *condition, bool is_loop_test);

typedef Outcome (*Arm)(Item *item, bool truth, void *data);
// Runs an arm on each answer to `test`, and joins their results.
Outcome run_both_ways(Item *item, const Test *test, const Node *condition, Arm arm, void *data);

// Running

Number item_evaluate(Item *item, const Node *node);
Number item_call(Item *item, const Node *call);
Place item_locate(Item *item, const Node *object);
Outcome item_run(Item *item, const Node *statement);
Outcome item_run_loop(Item *item, const Node *loop);
Number item_run_function(Item *item, Decl *function, const Number *arguments);
// Stands for any number of runs of this code. `spared` is left as it is.
void skip_code(Item *item, const Node *code, const Decl *spared);
bool code_may_synchronise(const Node *code);
// Of a pointer that is given to a call, or to syntax that is not modelled.
bool may_store_through(const Node *operand);

// Recording

void record_event(Item *item, EventKind kind, const Node *node, Number number, const Node *array);
// Notes a use of a number that must not come from unset memory.
void record_use(Item *item, Number number, const Node *node);
void record_barrier(Item *item, const Node *node, bool has_fence, bool is_vague);

#endif
