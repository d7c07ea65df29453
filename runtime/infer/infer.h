// Invents launches for a kernel that has no launch file, or one with keys left out. It first finds
// guesses (recipe.h) on which the original kernel runs without a fault, then varies them in stages.
// A variation on which the original faults is dropped. If the kernel's model can run it
// (runtime/model/model.h), the same input always gives the same launches.
#ifndef RUNTIME_INFER_INFER_H
#define RUNTIME_INFER_INFER_H

#include "runtime/infer/hints.h"
#include "runtime/model/changes.h"
#include "runtime/verify/lab.h"

typedef struct Inference Inference;

// All of it must outlive the inference.
typedef struct {
    Lab *lab;
    const Signature *signature, *second; // the second may be NULL
    const KernelHints *hints;
    Changes *changes;        // learns what the launches reach
    const LaunchSpec *given; // keys that every launch has, and a name to start with; or NULL
    bool is_edit;            // a person wrote the second version
    bool distrusts_model;
    const char *only; // if set, no launch of another name is given
    double deadline_ms;
} InferenceRequest;

// Fails if no recipe suits the kernel, or as bad input if none suits the given keys.
Inference *inference_start(const InferenceRequest *request, GError **error);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

// Each adds LaunchSpecs.
typedef void InferStage(Inference *inference, GPtrArray *specs);
InferStage infer_first;    // the recipes that were found
InferStage infer_lengths;  // short ones
InferStage infer_values;   // kinds of data, unequal scalars and null pointers
InferStage infer_pointers; // alignments and overlaps
InferStage infer_sizes;    // long lengths, and more elements than work-items
InferStage infer_constants;
InferStage infer_groups;
InferStage infer_further; // longer and wider ones, for code that the others did not reach
InferStage infer_search;  // a batch of random ones, led by what the models have not done yet
InferStage infer_sweep;   // from infer_first to infer_groups
InferStage infer_speed;   // one that is large enough to time

// Whether infer_search has more to give.
bool inference_can_search(const Inference *inference);
// After infer_groups: why the launches do not stand for those that a host would make; or NULL.
const char *inference_doubt(const Inference *inference);
bool inference_is_late(const Inference *inference);

#endif
