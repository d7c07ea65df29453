// The rewrites that tune chooses among, and their form in a folder.
#ifndef TOOL_DEVICE_CANDIDATES_H
#define TOOL_DEVICE_CANDIDATES_H

#include "tool/device/workbench.h"

typedef struct {
    char **choices; // "SITE=CHOICE" for every site, in one order
    char *variant;  // or, with no choices, the value of --variant
    Source *source;
} Candidate;

typedef struct {
    GPtrArray *list; // of Candidate; the first has every site off, and so only repairs
    char **options;  // those besides the choices that reproduce a candidate
} Candidates;

// These print their reason for failing.
Status candidates_make(Candidates *candidates, const Workbench *bench);
Status candidates_write(const Candidates *candidates, const Workbench *bench, const char *folder);
Status candidates_read(Candidates *candidates, const Workbench *bench, const char *folder);

// Returns false if the choices cannot be made together, or give a text that is there already.
bool candidates_add(Candidates *candidates, const Workbench *bench, char **choices);

// The words that ask a rewrite for what `options` does, with these for the compiler.
char **rewriting_options(const Options *options, char *const *compiler);

void candidates_clear(Candidates *candidates);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidates, candidates_clear)

#endif
