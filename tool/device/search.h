// Looks for the fastest plan for one launch, and checks that it gives the original's results.
#ifndef TOOL_DEVICE_SEARCH_H
#define TOOL_DEVICE_SEARCH_H

#include "tool/device/contest.h"
#include "tool/plans/model.h"
#include "tool/rewriter.h"

typedef struct {
    Plan plan;
    Entrant entrant;
    double ms; // INFINITY if it cannot be used
} Attempt;

typedef struct {
    // Set by the caller
    Lab *lab;
    RewriteRequest request; // for the lab's original
    HostLaunch form;
    const GPtrArray *checks; // of Launch: more on which the winner must be right; may be NULL
    GHashTable *rewrites;    // see search_cache_new()
    double deadline;         // by now_ms()

    // Results
    Launch *launch;
    char *variant_name;
    KernelTraits traits;
    bool has_traits;
    GPtrArray *attempts;   // of Attempt, in the order of trying
    const Attempt *usual;  // what would run without tuning
    const Attempt *winner; // `usual`, unless another is measurably faster and verifies
    double original_ms;
    bool is_cut_short;
} Search;

// Searches of one source may share this, and the Sources in it.
GHashTable *search_cache_new(void);
// Takes the launch. Fails if the original cannot be run.
bool search_run(Search *search, Launch *launch, GError **error);
void search_clear(Search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

// Whether the plan's launch is an exact division of this one.
bool plan_divides(const Plan *plan, const Grid *host);

#endif
