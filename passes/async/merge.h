// What merge-events shares between its three cases: the waits of a block, those of a loop, and an
// array of events.
#ifndef PASSES_ASYNC_MERGE_H
#define PASSES_ASYNC_MERGE_H

#include "passes/async/independence.h"
#include "passes/async/patch.h"
#include "passes/config/assumptions.h"

typedef struct {
    Pass *pass;
    GHashTable *changed; // families that this round has changed; they wait for the next
} Merger;

// Removes a wait, or keeps it for the configurations that fail the guard, followed by `reset`.
void retire_wait(Patch *patch, const Node *statement, const char *event, Guard guard,
                 const char *reset);
// Makes the copy join `event` and keep its result there.
void redirect_copy(Patch *patch, const Copy *copy, const char *event, bool keeps_declaration);
// Offers the merge as a site, carries it out and says what happened.
bool merge_conclude(Merger *merger, Patch *patch, const Node *site, const char *done);

void merge_in_block(Merger *merger, const Node *block);

#endif
