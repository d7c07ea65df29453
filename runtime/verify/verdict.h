// Combines the results of all of a kernel's launches (trial.h) into its verdict.
#ifndef RUNTIME_VERIFY_VERDICT_H
#define RUNTIME_VERIFY_VERDICT_H

#include "runtime/model/changes.h"
#include "runtime/verify/trial.h"

// A file's verdict is the last of its kernels' verdicts in this order.
typedef enum {
    VERDICT_EQUIVALENT,
    VERDICT_REPAIRED,
    VERDICT_INCONCLUSIVE,
    VERDICT_DIFFERENT
} Verdict;

typedef struct {
    char *name;
    GPtrArray *trials; // of Trial
    bool uses_atomics;
    Verdict verdict;
    char *reason;          // unless it is equivalent or repaired
    const Trial *evidence; // may be NULL
    unsigned agreed;
    // The first trial whose results differ only in their last bits, and how far those of all do.
    const Trial *rounded;
    Difference spread;
    const Trial *suspected; // the first that only the model holds against the second version
    char *suspicion;
    Coverage *coverage;
    bool is_unchanged; // both versions are the same code
    bool needs_no_run; // so it is equivalent even if no launch of it works
} KernelReport;

typedef struct {
    Lab *lab;
    TrialPlan plan;
    const Source *traced;     // the second version with sites that print; may be NULL
    const char *trace_prefix; // what they print before their number
    bool traces_fallbacks;    // a site may lie in the code that a fast path replaces
    unsigned site_count;      // of those that can print
    GHashTable *reached;      // the numbers that were printed
    GPtrArray *kernels;       // of KernelReport
} Verification;

void verification_init(Verification *verification, Lab *lab, TrialPlan plan);
void verification_clear(Verification *verification);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verification, verification_clear)

// Adds the kernel if it is new.
KernelReport *verification_kernel(Verification *verification, const char *name);
// Settles a kernel's verdict without a launch, unless it has a worse one.
void kernel_conclude(KernelReport *kernel, Verdict verdict, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Whether the second version has the kernel, with the same parameters. If not, that is a verdict.
// Fails only on bad input.
bool verification_admit(Verification *verification, const char *kernel, char *const *options,
                        bool *admitted, GError **error);
// The same for a launch, which may give the second version its own kernel and parameters.
bool verification_admit_launch(Verification *verification, const LaunchSpec *spec,
                               const Launch *launch, bool *admitted, GError **error);

// Runs one launch of an admitted kernel. The kernel keeps the trial.
const Trial *verification_try(Verification *verification, const LaunchSpec *spec,
                              const Launch *launch);
// Runs every launch, but none of a kernel that is known to differ. Fails before the first run if
// any launch is wrong.
bool verification_run(Verification *verification, const GPtrArray *specs, GError **error);
bool verification_reached(const Verification *verification, unsigned site);

// Gives each kernel its verdict, and returns the file's.
Verdict verification_conclude(Verification *verification);
const char *verdict_name(Verdict verdict);

#endif
