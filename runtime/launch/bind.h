// Turns a section of a launch file into a Launch: matches its keys to the kernel's parameters, and
// evaluates its expressions.
#ifndef RUNTIME_LAUNCH_BIND_H
#define RUNTIME_LAUNCH_BIND_H

#include "runtime/launch/file.h"
#include "runtime/launch/launch.h"

typedef struct {
    guint64 seed;
    bool padded;             // round each buffer up to PADDING_BYTES
    const Signature *second; // of the second version's kernel; without it, other.KEY is ignored
} BindOptions;

// The kernel that the launch names, or the only one. Points into `kernels`.
const char *spec_kernel(const LaunchSpec *spec, const char *const *kernels, GError **error);

// Whether it leaves out `global` or a parameter, for inference to supply.
bool spec_is_partial(const LaunchSpec *spec, const Signature *signature);
// By its name or its position; NULL if it is left out.
const Setting *spec_find_parameter(const LaunchSpec *spec, const Signature *signature,
                                   unsigned index);

Launch *launch_bind(const LaunchSpec *spec, const Signature *signature, BindOptions options,
                    GError **error);

#endif
