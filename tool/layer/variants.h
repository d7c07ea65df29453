// The variants of a build's kernels: written, built and kept when a launch first needs them.
#ifndef TOOL_LAYER_VARIANTS_H
#define TOOL_LAYER_VARIANTS_H

#include "tool/layer/builds.h"
#include "tool/plans/model.h"
#include "tool/plans/profile.h"

// What a kernel's launches on one device depend on. It lives as long as its build.
typedef struct {
    char *kernel;
    cl_device_id device;
    char device_name[NAME_SIZE];
    Target target;
    const KernelTraits *traits; // NULL if the launch may not change
    size_t largest_group;       // of the host's own kernel
    cl_uint argument_count;
    bool is_forced;
    GArray *profile; // of Tuned

    // Held from a variant's first argument to its launch, during which a driver may call the host.
    GRecMutex lock;
    GPtrArray *variants; // of Variant
    Circumstances last_launch;
    Plan last_plan, reported;
} Venue;

typedef struct {
    VariantRequest request; // without a kernel, only the loops differ from the twin's
    char loops[LOOPS_NAME_SIZE];
    cl_kernel instance;  // NULL if it could not be made
    KernelTraits traits; // with what its words need
    size_t largest_group;
} Variant;

Venue *find_venue(Build *build, cl_kernel handle, const char *kernel, cl_device_id device);
void venue_free(Venue *venue);
// Call with the venue's lock held. `request` may be NULL. Returns NULL if there can be no such
// variant.
const Variant *find_variant(const Build *build, Venue *venue, cl_program original,
                            const VariantRequest *request, const char *loops);

#endif
