// tune, where the host has a part to play: with knobs, or with --new-launch.
#ifndef TOOL_DEVICE_TUNE_LAUNCH_H
#define TOOL_DEVICE_TUNE_LAUNCH_H

#include "tool/device/knobs.h"
#include "tool/device/search.h"

typedef struct {
    Workbench *bench;
    Knobs knobs;
    GPtrArray *searches; // of Search: one for each kernel that is timed
    GArray *variants;    // of VariantRequest: the winners'
    const char *loops;   // the choice at every site, if the winners agree on one; else empty
    char **options;      // those of the compiler that the output was made with
} LaunchTuning;

// The workbench has been read, but not opened.
Status tune_with_host(Workbench *bench);

// In tune_report.c. The rewritten text, with macros for what the host must know.
char *launch_tuning_output(const LaunchTuning *tuning, const char *text);
void launch_tuning_print(const LaunchTuning *tuning);
void launch_tuning_print_json(const LaunchTuning *tuning);

#endif
