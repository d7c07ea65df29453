// Explores the paths through a function by running it again and again with other choices.
#ifndef PASSES_PATHS_EXPLORE_H
#define PASSES_PATHS_EXPLORE_H

#include "passes/front/unit.h"

typedef struct Paths Paths;

Paths *paths_new(void);
void paths_free(Paths *paths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Paths, paths_free)

// Starts the next path, given what the last one cost. Fails when all have run, or enough.
bool paths_next(Paths *paths, long steps);
// The way to go at `branch`. Ways not yet taken from this `state` are explored first.
bool paths_choose(Paths *paths, const Node *branch, unsigned state);
// Whether every way from every state that was met has been taken.
bool paths_are_covered(const Paths *paths);

#endif
