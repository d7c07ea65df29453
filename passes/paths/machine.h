// Runs a function on symbolic values, along one path, with its helpers inlined.
//
// A branch that may matter to events is put to the observer, which picks a way. Other branches run
// both arms, other loops run their first iterations, and what those change is then forgotten. The
// machine finds faults: what it does not see is not proved absent.
#ifndef PASSES_PATHS_MACHINE_H
#define PASSES_PATHS_MACHINE_H

#include "passes/paths/iteration_budget.h"
#include "passes/values/constraints.h"

typedef struct Machine Machine;

// What an event variable holds before it is set. The zero event is 0, and copies count from 1.
enum { EVENT_UNSET = -1 };

typedef struct {
    Value address;
    Value array; // where the innermost array that it is an element of starts, or NULL
    int64_t array_size;
} Location;

typedef struct {
    // A work-item reads or writes `size` bytes of global or local memory.
    void (*access)(Machine *machine, const Node *node, Location where, int64_t size, bool writes);
    // A copy, a wait, a barrier or a call to what has no body. Returns its result, or NULL.
    Value (*call)(Machine *machine, const Node *call, const Value *arguments);
    void (*overwrite_event)(Machine *machine, const Node *assignment, Value old);
    // The outermost function returns, at `node` or at the end of that block.
    void (*finish)(Machine *machine, const Node *node);
    bool (*choose)(Machine *machine, const Node *node, Value test);
    // The rest of a long loop is skipped.
    void (*skip)(Machine *machine, const Node *loop);
} Observer;

struct Machine {
    Symbols *symbols;
    const Observer *observer;
    void *data;
    Decl *entry;
    bool opens_macros;    // numbers that a host may change are symbols
    bool assumes_nothing; // words may wrap, ids may have an offset, and a group may be smaller
    bool has_opened;      // either of those made a difference
    bool skips_pipelines; // a loop of copies and waits may make no iteration
    bool has_skipped;     // one has made none
    const Constraints *constraints;
    long steps;
    bool is_stopped;
    const Node *obstacle;   // what stopped it, if that was more than the end of a path
    int open_loops;         // those running whose iterations were chosen rather than certain
    unsigned long interest; // the observer raises it to see further iterations of a plain loop
    const Node *outer_call; // the entry function's call that is running, or NULL
    const Node *late_test;  // steers events, and changes only in an iteration that was not run

    // Private.
    GHashTable *memory, *extremes, *memos;
    IterationBudget *budget;
    GArray *trail;
    int plain_depth, call_depth, jumps, choices, versions;
    const Node *sought;
    Value result;
    bool has_other_result;
};

enum { MACHINE_STEP_LIMIT = 600000 };

Machine *machine_new(Arena *arena, Decl *entry, const Observer *observer, void *data);
void machine_run_entry(Machine *machine);

Value machine_evaluate(Machine *machine, const Node *node);
// Runs a declaration or an expression statement.
void machine_run_simple(Machine *machine, const Node *statement);
// Whether the value is not zero. If the constraints do not tell, the observer chooses.
bool machine_decide(Machine *machine, Value value, const Node *node);

// For the machine's own files.
// A symbol, named by `key`, for a number that another configuration may change.
Value machine_open_number(Machine *machine, const void *key, int64_t number);
void machine_give_up(Machine *machine, const Node *node);
Value machine_call(Machine *machine, const Node *call, const Value *arguments);
Value machine_choose_arm(Machine *machine, const Node *choice);
Value machine_short_circuit(Machine *machine, const Node *node);

#endif
