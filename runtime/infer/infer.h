// Launches for a kernel that came without any. First finds recipes on which the original runs
// cleanly, then varies them. A variation that the original cannot take is left out.
#ifndef RUNTIME_INFER_INFER_H
#define RUNTIME_INFER_INFER_H

#include "runtime/infer/facts.h"
#include "runtime/verify/lab.h"

typedef struct Inference Inference;

// Fails if no recipe suits the kernel. With `only`, no launch of another name is tried.
Inference *inference_start(Lab *lab, const Signature *signature, const KernelFacts *facts,
                           const char *only, GError **error);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

// Each adds LaunchSpecs.
typedef void InferStage(Inference *inference, GPtrArray *specs);
InferStage infer_first;   // the recipes that were found
InferStage infer_sweep;   // those, and lengths, data, alignments and overlaps
InferStage infer_further; // longer and wider ones, for code that the sweep did not reach
InferStage infer_speed;   // one that is large enough to time

#endif
