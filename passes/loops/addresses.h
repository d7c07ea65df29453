// Spells linear values as OpenCL C, in 64-bit arithmetic that cannot wrap.
#ifndef PASSES_LOOPS_ADDRESSES_H
#define PASSES_LOOPS_ADDRESSES_H

#include "passes/loops/windows.h"

// For a steady value.
const char *spell_number(FastPath *path, const Linear *value);
// For one side of a distance between pointers. NVIDIA's driver 535 finds too late that such a
// distance is constant, and hangs on the loops that this leaves dead.
const char *spell_unfoldable(FastPath *path, const char *sum);
const char *spell_address(FastPath *path, const char *pointer_type, const Linear *address);
// constant + scale * name, as short as it can be.
const char *spell_scaled(Arena *arena, int64_t constant, int64_t scale, const char *name);

#endif
