// What instrument.c wraps each condition in.
#ifndef TESTSUITE_MUTATION_BREAKABLE_H
#define TESTSUITE_MUTATION_BREAKABLE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The condition that BROKEN_CONDITION names never declines. With LOG_CONDITIONS set, each one that
// declines says so.
static inline bool breakable(const char *name, bool passing, bool value)
{
    if (value != passing && getenv("LOG_CONDITIONS"))
        fprintf(stderr, "declined at %s\n", name);
    const char *broken = getenv("BROKEN_CONDITION");
    return broken && strcmp(broken, name) == 0 ? passing : value;
}

#endif
