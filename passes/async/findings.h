// The wording of the async rules.
#ifndef PASSES_ASYNC_FINDINGS_H
#define PASSES_ASYNC_FINDINGS_H

#include "passes/pass.h"
#include "passes/paths/events.h"

// Whether a NOLINT at the fault or at its copy covers it.
bool fault_is_silenced(const Pass *pass, const Fault *fault);
// `repaired` is the set of those faults that the output will not have.
void report_faults(Pass *pass, const GPtrArray *faults, GHashTable *repaired);
// Remarks on what the analysis could not follow, or is not sure of.
void report_limits(Pass *pass, const EventStates *states);

// Reports the copies and waits that work-items disagree on, in `entry` and its helpers. Returns
// whether there is one.
bool report_divergence(Pass *pass, Decl *entry);
// Whether they certainly disagree on reaching this copy or wait, or on its arguments.
bool call_diverges(const Node *call);

#endif
