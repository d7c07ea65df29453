// Random kernels that share one file, and what has become of each.
#ifndef TESTSUITE_FUZZ_BATCH_H
#define TESTSUITE_FUZZ_BATCH_H

#include "passes/passes.h"
#include "testsuite/fuzz/generator/sample.h"

typedef enum {
    MARK_CHANGED = PASS_COUNT, // below this, the pass of that number changed the kernel
    MARK_STEP_16,              // a loop was given this step
    MARK_STEP_32,
    MARK_STEP_64,
    MARK_STEP_128,
    MARK_BYTES, // the kinds, in their order
    MARK_ELEMENTS,
    MARK_COPIES,
    MARK_DAMAGED,
    MARK_ONLY_WARNED, // damaged, and left with a finding, so it is not run
    MARK_OTHER_MACROS,
    MARK_OCLGRIND,
    MARK_DEVICE,
    MARK_NATIVE,
    MARK_BIG_ENDIAN,
    MARK_WIDER, // made fewer accesses in the harness
    MARK_FAULT,
    MARK_COUNT
} Mark;

typedef struct {
    Sample *sample;
    unsigned last_line; // in the input
    bool marks[MARK_COUNT];
} Entry;

// Kernels of one family, with consecutive numbers.
typedef struct {
    int first, count;
} Range;

enum { RANGE_LIMIT = 10 }; // in a file

typedef struct {
    const Family *family;
    Entry entries[RANGE_LIMIT * BATCH_SIZE];
    unsigned count;
    char *folder; // holds input.cl, reference.cl, rewritten.cl and kernels.launch
    GString *input, *reference, *rewritten;
    GString *macros[2]; // as rewritten, and for the other build
} Batch;

#define FOR_EACH_ENTRY(entry, batch)                                                               \
    for (Entry * (entry) = (batch)->entries; (entry) < (batch)->entries + (batch)->count; (entry)++)

Batch *batch_new(const Range *ranges, unsigned count, const char *parent_folder);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

char *batch_path(const Batch *batch, const char *name);
void batch_save(const Batch *batch, const char *name, const GString *contents);
// Writes kernels.launch, for the kernels that can be run.
void batch_save_launches(Batch *batch);
Entry *batch_find(Batch *batch, const char *kernel);
bool entry_should_run(const Entry *entry);
// Without an entry, the fault is the file's.
void batch_fault(Batch *batch, Entry *entry, const char *format, ...) G_GNUC_PRINTF(3, 4);

const PassesApi *own_passes(void);
// False if there is no output to run. `program` is another clrewrite, or NULL for these passes.
bool batch_rewrite(Batch *batch, const char *program);
void batch_check_second_rewrite(Batch *batch, const char *program);
// The result has no sites, as the command line cannot choose among their candidates.
RewriteResult *external_rewrite(const char *program, const RewriteRequest *request);
void external_result_free(RewriteResult *result);

// Batches share these, as a driver takes a second to load its library of built-ins.
typedef struct Devices Devices;
typedef enum { CPU_NONE, CPU_UNOPTIMISED, CPU_OPTIMISED } CpuUse;

Devices *devices_open(CpuUse use, GError **error);
void devices_free(Devices *devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Devices, devices_free)
void batch_run_on_devices(Batch *batch, Devices *devices);
// `target` is MARK_NATIVE or MARK_BIG_ENDIAN. A thorough run has more launches, and runs copies
// with the fast paths off too.
void batch_run_traced(Batch *batch, Mark target, bool is_thorough);

// `marks` says how many kernels have each.
void print_tally(const gint *marks);

#endif
