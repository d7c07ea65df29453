// Takes a call of an async copy or of wait_group_events apart: its pointers, counts and event.
#ifndef PASSES_ANALYSIS_COPIES_H
#define PASSES_ANALYSIS_COPIES_H

#include "passes/front/unit.h"

typedef enum { COPY_PLAIN, COPY_STRIDED, COPY_2D, COPY_3D } CopyShape;

typedef struct {
    CopyShape shape;
    Node *call;
    Node *destination, *source;
    Node *count;  // of elements; in each line, for the 2D and 3D shapes
    Node *stride; // of the global side, for COPY_STRIDED
    Node *chain;  // the event argument
    Node *event;  // the object that the result is assigned to, or NULL
    Decl *holder; // the variable that is or holds it, or that the result initialises; or NULL
    bool is_discarded;
    bool is_statement; // its statement does nothing but make the copy and keep or drop its event
    bool to_local;
} Copy;

// Where the 2D and 3D copies take the arguments that the plain copy lacks.
enum { BLOCK_DESTINATION_OFFSET = 1, BLOCK_SOURCE_OFFSET = 3, BLOCK_ELEMENT_SIZE = 4 };

// Whether `node` is a call to a built-in copy.
bool copy_parse(const Node *node, Copy *copy);
// Fills in what becomes of the event, for any call that returns an event.
void copy_find_holder(const Node *call, Copy *copy);
// Whether the pointer, as it is written, points to something else than the elements that the copy
// moves: to void, to a whole row, or to what cannot be written.
bool copy_retypes_destination(const Copy *copy);
bool copy_retypes_source(const Copy *copy);

bool node_is_wait(const Node *node);
bool node_is_barrier(const Node *node);
bool statement_is_barrier(const Node *statement);
bool statement_is_wait(const Node *statement);

// One event in every configuration: a variable, or an element of an array. `variable` is NULL where
// the functions below find no such thing.
typedef struct {
    Decl *variable;
    int64_t index;
} Slot;

static inline bool slots_equal(Slot a, Slot b)
{
    return a.variable && a.variable == b.variable && a.index == b.index;
}

Slot object_slot(const Node *object);
// Where the copy's event is kept.
Slot copy_slot(const Copy *copy);
// Where a wait's list starts.
Slot wait_first_slot(const Node *wait);
// The same, if the statement waits for just one event.
Slot statement_wait_slot(const Node *statement);
// The variable `e`, if the statement is `wait_group_events(1, &e);`; otherwise NULL.
Decl *statement_waits_for(const Node *statement);
const char *slot_text(Arena *arena, Slot slot);

// The Space bits that a barrier orders.
unsigned barrier_spaces(const Node *barrier);
// Whether it is a literal zero, whatever its casts.
bool node_is_zero(const Node *node);
bool type_holds_events(const Type *type);

enum { HAS_COPY = 1 << 0, HAS_WAIT = 1 << 1, HAS_EVENT = 1 << 2, HAS_BARRIER = 1 << 3 };
// Which of those it has, itself or in the functions that it calls.
unsigned node_async_parts(const Node *node);

// A quick look at the text, so that files without copies cost nothing.
bool unit_mentions_async(const Unit *unit);
// Of Decl: the main file's functions that have events or waits.
const GPtrArray *unit_async_functions(Unit *unit);

#endif
