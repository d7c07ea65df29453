// Which plans suit a launch: the one that is sure to pay, and those that are worth timing.
#ifndef TOOL_PLANS_MODEL_H
#define TOOL_PLANS_MODEL_H

#include "tool/plans/plan.h"

typedef struct {
    bool is_measured; // of the family of GPUs that the model was measured on
    bool is_cpu;
    unsigned compute_units;
    size_t largest_group, largest_sizes[MAX_DIMENSIONS];
    bool may_regroup, may_coarsen;
    bool relaxes_floats; // the build lets the compiler reorder their arithmetic
} Target;

bool platform_is_measured(const char *name);
bool options_relax_floats(const char *options);

// Whether sure_plan() could change a launch of this size, whatever its arguments.
bool may_pay(const KernelTraits *traits, const Grid *host, const Target *target);
// The plain plan, unless another is sure to be no slower.
Plan sure_plan(const KernelTraits *traits, const Circumstances *launch, const Target *target);
// A change of every kind that is legal, for tests.
Plan forced_plan(const KernelTraits *traits, const Circumstances *launch, const Target *target);

// Of LaunchShape, the most promising first.
GArray *candidate_shapes(const KernelTraits *traits, const Circumstances *launch,
                         const Target *target);
// Of Plan: the shape in groups of several sizes.
GArray *candidate_groups(LaunchShape shape, const Grid *host, const Target *target);

#endif
