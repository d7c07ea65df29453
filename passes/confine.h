// Runs work in a child process, under limits on its stack, memory and time.
//
// libclang recurses as deeply as its input nests, and expands macros without bound. Nothing can
// stop it from within, so a parse that gets out of hand has to cost no more than a process.
#ifndef PASSES_CONFINE_H
#define PASSES_CONFINE_H

#include <glib.h>

// Adds its answer to `reply`.
typedef void ConfinedWork(const void *argument, GByteArray *reply);

// The limits grow with `input_size`. Returns NULL, and a message in `failure`, if one is passed.
GByteArray *run_confined(ConfinedWork *work, const void *argument, size_t input_size,
                         char **failure);

// With the stack that a confined run has, but in this process and with no limit.
void *run_on_large_stack(void *(*work)(void *), const void *argument);

#endif
