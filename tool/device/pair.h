// The two versions that verify and bench compare, and what is known of their async copies.
#ifndef TOOL_DEVICE_PAIR_H
#define TOOL_DEVICE_PAIR_H

#include "runtime/verify/verdict.h"
#include "tool/device/workbench.h"

typedef struct {
    Source *second;
    RewriteResult *rewrite; // NULL if the second version is a file
    Source *reference;      // the original with its faults repaired; NULL if it has none
    char *lasting_fault;    // one of the original's that cannot be repaired
    char *second_fault;
    bool is_unchecked; // there may be async copies, and they were not analysed
} Pair;

// Reads `other`, or rewrites the original if that is NULL. Prints its reason for failing.
Status pair_read(Pair *pair, const Workbench *bench, const char *other);
// Looks for faults in the original, and in the second version if there is one yet.
void pair_find_faults(Pair *pair, const Workbench *bench);
// Makes the reference the lab's original.
void pair_install(const Pair *pair, Workbench *bench);
void pair_clear(Pair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

// False if the original keeps a fault, so that its results mean nothing.
bool pair_is_comparable(const Pair *pair, GError **error);
// Concludes the verification, in the light of the faults.
Verdict pair_verdict(const Pair *pair, Verification *verification);
Status verdict_status(Verdict verdict);

#endif
