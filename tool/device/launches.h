// Which launches a command runs: those of the launch file, or inferred ones.
#ifndef TOOL_DEVICE_LAUNCHES_H
#define TOOL_DEVICE_LAUNCHES_H

#include "runtime/infer/infer.h"
#include "tool/device/workbench.h"

typedef enum { FOR_CHECKING, FOR_TIMING, FOR_ANYTHING } Purpose;

// The launch file's, as --kernel and --only narrow them. The array borrows its LaunchSpecs. Timing
// takes the others if there is no [speed]; checking then takes none.
GPtrArray *file_launches(const Workbench *bench, Purpose purpose, GError **error);

// The kernels of the original, as --kernel narrows them.
char **chosen_kernels(Workbench *bench, char *const *options, GError **error);

// One kernel's inference, with the hints that it borrows.
typedef struct {
    KernelHints *hints;
    Inference *inference;
} Inferred;

// Fills in what the request lacks: the lab, the signatures, the hints and the launch to be given.
bool inferred_start(Inferred *inferred, Workbench *bench, const char *kernel,
                    InferenceRequest request, GError **error);
void inferred_clear(Inferred *inferred);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inferred, inferred_clear)

// An equal part of what is left of the budget, for the first of so many tasks.
double share_of_budget(const Workbench *bench, unsigned tasks);

// The launch file's for the purpose, or else what `stage` infers for each kernel. It also completes
// the sections that leave keys out. Never empty.
GPtrArray *launches_for(Workbench *bench, Purpose purpose, InferStage *stage, GError **error);

// Prints nothing for one that the user wrote in full.
void print_inferred_launch(const LaunchSpec *spec);
// Whether the original's time is too short to go by; if so, notes that.
bool note_if_brief(Lab *lab, const LaunchSpec *spec, double ms);

#endif
