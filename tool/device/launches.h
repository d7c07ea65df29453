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

// One kernel's inference, with the facts that it borrows.
typedef struct {
    KernelFacts *facts;
    Inference *inference;
} Inferred;

// The constants of `second`, which may be NULL, are swept too.
bool inferred_start(Inferred *inferred, Workbench *bench, const Source *second, const char *kernel,
                    GError **error);
void inferred_clear(Inferred *inferred);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inferred, inferred_clear)

// The launch file's for the purpose, or else what `stage` infers for each kernel. Never empty.
GPtrArray *launches_for(Workbench *bench, Purpose purpose, InferStage *stage, GError **error);

#endif
