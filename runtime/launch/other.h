// Pairs the parameters of two versions of a kernel, so that one launch can serve both.
#ifndef RUNTIME_LAUNCH_OTHER_H
#define RUNTIME_LAUNCH_OTHER_H

#include "runtime/launch/file.h"
#include "runtime/launch/launch.h"

typedef struct {
    // The original's parameters, then those for which the second version has a value of its own.
    // Each of those is named as its key is.
    Signature all;
    unsigned *passed; // for each of the second version's parameters, its place in `all`; or NULL
    int *replaced;    // for each of `all`, the original's parameter that it stands for, or -1
} Pairing;

// Whether a host could pass the same arguments to both.
bool signatures_match(const Signature *first, const Signature *second);

// `passed` stays NULL if both versions take the launch as it is, or if the section says nothing of
// a parameter that only the second has. `second` may be NULL.
Pairing pair_parameters(const LaunchSpec *spec, const Signature *first, const Signature *second);
void pairing_clear(Pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)

// Gives a bound launch its `other`, but for that one's grid and options.
void launch_add_other(Launch *launch, const Pairing *pairing, const Signature *second);

#endif
