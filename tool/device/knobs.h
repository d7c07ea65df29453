// The user's own alternatives in a launch file, and the search for the fastest combination.
#ifndef TOOL_DEVICE_KNOBS_H
#define TOOL_DEVICE_KNOBS_H

#include "tool/device/workbench.h"

typedef struct {
    const char *key;   // "tune.NAME", or "local"
    GPtrArray *values; // of char *, borrowed
    unsigned chosen;
} Knob;

typedef struct {
    char *label;
    double ms; // INFINITY if it cannot be used
    unsigned number;
} Combination;

typedef struct {
    GArray *knobs;     // of Knob
    GArray *tried;     // of Combination; the first has each knob's first value
    unsigned winner;   // in `tried`
    GPtrArray *timed;  // of LaunchSpec, with the winner's values
    GPtrArray *checks; // likewise: the launches that verify would run
} Knobs;

bool specs_have_knobs(const GPtrArray *specs);
// With `local_is_knob`, timed launches that differ in nothing but their local size are
// alternatives. Fails if the first combination cannot be timed.
bool knobs_search(Knobs *knobs, Lab *lab, const GPtrArray *timed, const GPtrArray *checks,
                  bool local_is_knob, double deadline, GError **error);
void knobs_clear(Knobs *knobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Knobs, knobs_clear)

// "TILE" for "tune.TILE"; NULL for the local size.
const char *knob_macro(const Knob *knob);

#endif
