// Runs two versions of a kernel on one launch, on the device and on Oclgrind.
#ifndef RUNTIME_VERIFY_TRIAL_H
#define RUNTIME_VERIFY_TRIAL_H

#include "runtime/device/oclgrind.h"
#include "runtime/verify/lab.h"

typedef enum {
    TRIAL_AGREED,
    TRIAL_SKIPPED,  // nothing here can run it
    TRIAL_UNUSABLE, // the original fails, or Oclgrind reports it
    TRIAL_UNSTABLE, // two runs of the original differ
    TRIAL_DIFFERENT,
} TrialOutcome;

// How the second version is built.
typedef enum { BUILD_DEFAULT, BUILD_FAST, BUILD_PLAIN, BUILD_COUNT } BuildSetting;

typedef struct {
    char *argument;
    guint64 index; // in elements
    int lane;      // of a vector, or a struct's byte offset; -1 for a scalar
    char *expected, *found;
    guint64 count;
} Mismatch;

typedef struct {
    char *name, *section;
    char *text; // the launch, as a section of a launch file
    bool is_inferred;
    TrialOutcome outcome;
    char *reason; // unless the versions agreed
    bool wrote;
    double download_ms; // of the results of one run
    bool simulated;     // Oclgrind checked every version to its end
    Mismatch mismatch;  // count is 0 unless the results differ
    Difference spread; // of the results on both devices, if only their last bits differ; else zeros
    Counts original_counts, counts[BUILD_COUNT];
} Trial;

typedef struct {
    const Source *second;
    unsigned settings; // a bit for each BuildSetting
    bool counts;       // take Oclgrind's counts, under every setting
    bool rounds;       // the versions are known to round differently
} TrialPlan;

#define VERIFIED_SETTINGS (1U << BUILD_DEFAULT | 1U << BUILD_FAST)

Trial *trial_run(Lab *lab, const TrialPlan *plan, const LaunchSpec *spec, const Launch *launch);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

// The compiler option, or NULL for the default.
const char *build_setting_option(BuildSetting setting);

#endif
