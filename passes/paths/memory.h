// The machine's memory. Private variables keep their values; global and local memory only keeps a
// version, so that two reads agree until something is written there.
#ifndef PASSES_PATHS_MEMORY_H
#define PASSES_PATHS_MEMORY_H

#include "passes/paths/machine.h"

void memory_init(Machine *machine);
Value memory_address_of(Machine *machine, const Decl *variable);

Value memory_load(Machine *machine, Value address, const Type *type);
void memory_store(Machine *machine, Value address, const Type *type, Value value);

typedef enum { FILL_UNKNOWN, FILL_UNSET, FILL_ZERO } Fill;
// Resets the whole of what `address` points into.
void memory_fill(Machine *machine, Value address, Fill fill);
// Whether a private variable has this event.
bool memory_holds_event(Machine *machine, int64_t event);

// Changes are logged, so that code which may not run can be taken back.
unsigned memory_mark(const Machine *machine);
// Takes back the changes since `mark`, and adds them to `changes` unless that is NULL.
void memory_undo(Machine *machine, unsigned mark, GArray *changes);
GArray *memory_new_changes(void);
// Makes unknown whatever those changes would alter. A pointer that kept its root keeps it.
void memory_forget(Machine *machine, const GArray *changes);

#endif
