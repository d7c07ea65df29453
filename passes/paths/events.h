// The states of a function's events and copies along its paths, and the faults that they show.
#ifndef PASSES_PATHS_EVENTS_H
#define PASSES_PATHS_EVENTS_H

#include "passes/front/unit.h"

typedef enum {
    FAULT_USE,        // `at` touches the memory of `copy`, which is in flight
    FAULT_EXIT,       // the function ends, at a return or at the end of its body
    FAULT_WAIT_COUNT, // the wait `at` lists more events than the `number` that there are
    FAULT_UNSET,      // the wait or copy `at` is given an event that was never set
    FAULT_ZERO,       // the wait `at` is given the zero event
    FAULT_RELEASED,   // `at` is given an event that the wait `other` has released
    FAULT_BARRIER,    // the copy `at` follows the access `other`, whose SPACE_BIT is `number`
    FAULT_OVERRUN     // the copy `at` passes the end of `array` by `number` bytes
} FaultKind;

// A node, and the call in the analysed function that led to it if it is in a helper.
typedef struct {
    const Node *node, *call;
} Spot;

typedef struct {
    FaultKind kind;
    Spot at, copy;     // copy.node is NULL if no copy is to blame
    const Node *other; // for a missing wait: the assignment that lost the event, if one did
    const Decl *array; // or NULL
    int64_t number;
    bool writes;
    bool is_worst_case; // an overrun at the largest count that the kernel allows
    GPtrArray *doubts;  // of Doubt: those that every path which shows it has
} Fault;

static inline bool fault_is_about_events(const Fault *fault)
{
    return fault->kind <= FAULT_RELEASED;
}

typedef struct {
    GPtrArray *faults;   // of Fault
    GPtrArray *doubtful; // of Fault: those that rest on a doubt, and are not among `faults`
    // For each wait: 1 + how many live events lay at the start of its list, or NULL if that varied.
    GHashTable *live_counts;
    const Node *lost;      // where the events could no longer be followed, or NULL
    const Node *late_test; // steers events, and changes after the iterations that were run; or NULL
    bool is_complete;      // every copy and wait was run, from every state that was met
    bool is_widened;       // ANY_MACROS or ANY_LAUNCH made a difference
} EventStates;

// What to explore, beyond the launches that are surely meant.
enum {
    ANY_MACROS = 1 << 0,      // any values of the numbers that a host may change
    EMPTY_PIPELINES = 1 << 1, // only the paths that skip a loop of copies and waits
    ANY_LAUNCH = 1 << 2, // any global offset, smaller groups, and arguments that make sums wrap
    UNTIL_LOST = 1 << 3  // no more paths once the result cannot be complete
};

const EventStates *function_event_states(Decl *function, unsigned scope);

#endif
