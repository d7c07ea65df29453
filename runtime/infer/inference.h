// What the stages of inference share.
#ifndef RUNTIME_INFER_INFERENCE_H
#define RUNTIME_INFER_INFERENCE_H

#include "runtime/infer/infer.h"
#include "runtime/infer/probe.h"

enum { BRIEF_STEPS = 200 << 10 }; // of the model, for launches of which there are many
enum { FIRST_LENGTH = 19, SHORT_LENGTH = 3, DRAWS = 6 };

typedef struct Search Search;

struct Inference {
    Prober prober;
    const char *only;
    GArray *shapes;    // of Shape, likeliest first
    GArray *bases;     // of Recipe: those found to work, each with a shape of its own
    GArray *corpus;    // of Recipe: those that were offered, to be varied further
    GArray *openers;   // of Recipe: those of the corpus that did something new in changed code
    GHashTable *tried; // for the text of each recipe so far, whether it worked
    size_t *counts;
    unsigned wide_length;
    guint64 least_steps;     // of a base
    guint64 simulated_steps; // of the launches that were meant for Oclgrind
    guint64 tested;          // see ModelRun
    bool takes_surplus;      // the original deals with more elements than it has work-items
    bool has_measured, was_late;
    char *doubt;
    Search *search;
};

// infer.c
const Subject *subject_of(const Inference *inference);
Recipe base_at(const Inference *inference, unsigned index, unsigned length);
// Whether the original is clean on it. Leaves the sizes in `counts`.
bool measure(Inference *inference, const Recipe *recipe, const char *name);
char *launch_name(const Inference *inference, const char *label);
// Whether the recipe has not been tried before; it now has.
bool is_untried(Inference *inference, const Recipe *recipe);
// Takes a launch that was just probed, and counts its runs of the models.
void accept_launch(Inference *inference, GPtrArray *specs, const Recipe *recipe, LaunchSpec *spec);
// Measures it, and adds it if it is clean and new. True if it is clean.
bool offer(Inference *inference, GPtrArray *specs, const Recipe *recipe, const char *label, ...)
    G_GNUC_PRINTF(4, 5);

// groups.c
void list_shapes(Inference *inference);
// False if the kernel or the launch file rules it out, or if it leaves a single work-item.
bool make_shape(const Inference *inference, size_t x, size_t y, size_t z, bool one_group,
                Shape *shape);

// extrapolate.c: NULL on failure.
LaunchSpec *size_by_runs(Inference *inference, const char *name);

// search.c
void search_note_run(Inference *inference, const Recipe *recipe);
void search_free(Search *search);

#endif
