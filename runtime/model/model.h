// Runs a kernel's model (common/model.h) on a launch, with no device and on buffers that have no
// end. That tells how large they must be, whether the kernel is at fault there, and which of its
// branches the launch reaches. The model only chooses launches: results are compared on devices.
#ifndef RUNTIME_MODEL_MODEL_H
#define RUNTIME_MODEL_MODEL_H

#include "common/model.h"
#include "runtime/launch/launch.h"

// The block that the passes made, with its tables found.
typedef struct {
    GBytes *bytes;
    const void *tables[TABLE_COUNT];
    unsigned kernel_count, branch_count;
    const KernelModel *kernels;
    const MacroBranch *branches;
} FileModel;

// Takes the bytes. NULL if they are.
FileModel *file_model_new(GBytes *bytes);
void file_model_free(FileModel *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileModel, file_model_free)
const char *file_model_text(const FileModel *file, guint64 offset);
// NULL if there is none, or if `file` is NULL.
const KernelModel *file_model_kernel(const FileModel *file, const char *name);

// What a step was seen to do. For a comparison: its Relations, and these. For the end of a loop: a
// bit for each range of iterations. For a point: 1.
enum { SEEN_JUST_BELOW = 16, SEEN_JUST_ABOVE = 32 };

// A remainder counts, as it starts to matter where its operands meet.
static inline bool step_compares(const Step *step)
{
    return step->kind == STEP_COMPARE || step->kind == STEP_ARGUMENT ||
           (step->kind == STEP_REMAINDER && step->b.is_literal);
}

// The operands of a comparison, where they came nearest.
typedef struct {
    Number a, b;
    double distance;
} Approach;

typedef struct BuiltIn BuiltIn;

typedef struct {
    const FileModel *file;
    const KernelModel *kernel;
    const Step *steps;
    const Point *points;
    unsigned step_count, point_count;
    guint8 *fresh, *seen;  // for each step: in the last run, and in all the runs that were kept
    unsigned *approach_of; // for each step that compares, its place in `approaches`
    GArray *approaches;    // of Approach, in the last run
    // The rest is the machine's.
    const Region *regions;
    const BuiltIn **built_ins; // for each step
    guint8 *frame, **constants;
    bool has_barriers, setup_is_approximate;
} Model;

// NULL if the file has no steps for the kernel.
Model *model_new(const FileModel *file, const char *kernel);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

typedef enum {
    FAULT_NONE,
    FAULT_TOO_LONG,  // the model's limit, and no fault of the kernel
    FAULT_POINTER,   // an access that no buffer could hold
    FAULT_ARRAY,     // one outside private, local or constant memory
    FAULT_UNDEFINED, // such as a division by zero
    FAULT_GLOBAL_RACE,
    FAULT_LOCAL_RACE,
    FAULT_DIVERGENCE,
} FaultKind;

typedef enum {
    VISIT_ALL,
    // For launches of any size. These look for no races.
    VISIT_CORNERS,
    VISIT_SPREAD, // some work-items near the far edges, and some at random
} Visit;

typedef struct {
    FaultKind fault;
    const char *reason; // of the fault
    unsigned line;
    bool is_approximate; // it met something that is not modelled
    // It read local memory that nothing had written, converted a float that does not fit, or took a
    // min or max that is left to the device. That is harmless if the value is dropped.
    bool is_doubtful;
    bool reads_unwritten; // the first of those
    bool is_misaligned; // some access, as far as the model can tell: it knows of no packed structs
    bool overflows;     // signed arithmetic
    bool drops_values;  // some group left a value in local memory that nothing read
    bool wrote;
    guint64 digest;       // of what it left in the buffers, whatever the order of its stores
    double largest_float; // that arithmetic met; infinite if some overflowed
    guint64 steps, items;
    guint64 tested; // a bit for each of the first arguments that was compared with null
} ModelRun;

// `ends` gets the bytes that each argument's buffer must have, and may be NULL.
ModelRun model_run(Model *model, const Launch *launch, Visit visit, guint64 step_limit,
                   size_t *ends);
// Whether the last run did what has not been seen.
bool model_saw_news(const Model *model);

#endif
