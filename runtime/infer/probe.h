// Tries one guessed launch on the original kernel, to learn whether it runs cleanly and how large
// its buffers must be. Then tries the second version's model on the same launch.
#ifndef RUNTIME_INFER_PROBE_H
#define RUNTIME_INFER_PROBE_H

#include "runtime/infer/recipe.h"
#include "runtime/model/changes.h"
#include "runtime/verify/lab.h"

// What the original may do in a launch. Each is tried only if no launch meets the one before.
typedef enum {
    LENIENCE_NONE,
    LENIENCE_DOUBTS,   // see ModelRun.is_doubtful
    LENIENCE_ODDITIES, // misaligned accesses, and values dropped in groups of an odd size
    LENIENCE_NO_MODEL, // whatever trial runs accept
} Lenience;

typedef struct {
    Lab *lab;
    Subject subject;
    Changes *changes;
    const Signature *second; // may be NULL
    bool is_edit;            // a person wrote the second version
    Lenience lenience;
    guint64 step_limit;
    double deadline_ms;
    // For trial runs. Oclgrind reports each access past the end of a buffer, which gives exact
    // sizes. Where it cannot run the kernel, the device does, on large buffers.
    bool is_exact;
    bool was_generous;
    bool has_bound;      // some recipe has met the launch file's keys
    GError *first_error; // of one that has not
    guint64 touched;     // a bit for each of the first buffers that the original has touched
    guint64 steps;       // of all the model's runs

    // Of the last recipe.
    FaultKind fault;
    char *rejection;
    ModelRun run;
    bool wrote;
    double run_ms; // on Oclgrind; estimated, if only the model ran
} Prober;

// NULL unless the original's model is to be trusted.
Model *prober_model(const Prober *prober);
// If not, only Oclgrind can find the second version's faults.
bool prober_follows_second(const Prober *prober);
// Always false.
bool prober_reject(Prober *prober, FaultKind fault, const char *format, ...) G_GNUC_PRINTF(3, 4);
// NULL, with a rejection, on failure.
Launch *prober_bind(Prober *prober, const LaunchSpec *spec, bool padded);

// These fill in the elements of each buffer. The name seeds the data, and so affects the sizes.
// By the model if it can follow the kernel, else by trial runs.
bool measure_footprint(Prober *prober, const Recipe *recipe, const char *name, size_t *counts);
// Whatever the model could not follow is left out of account.
bool measure_by_model(Prober *prober, const Recipe *recipe, const char *name, size_t *counts);
// From a few work-items, with a margin.
bool measure_by_samples(Prober *prober, const Recipe *recipe, const char *name, size_t *counts);
// Starts from the counts as they are.
bool measure_by_runs(Prober *prober, const Recipe *recipe, const char *name, size_t *counts);

// Spells out a recipe that has just been measured, and runs the second version's models on it.
// Each model is left with its run of that launch.
LaunchSpec *probe_second(Prober *prober, const Recipe *recipe, const char *name, size_t *counts);
// Words for whether the second version is at fault too, on a recipe that the original is.
const char *second_fares(Prober *prober, const Recipe *recipe);

#endif
