// What every command that runs kernels starts from: a file, its launches and a device.
#ifndef TOOL_DEVICE_WORKBENCH_H
#define TOOL_DEVICE_WORKBENCH_H

#include "runtime/verify/lab.h"
#include "tool/rewriter.h"
#include "tool/status.h"

#include <jansson.h>

typedef struct {
    const Options *options;
    Source *file;
    char *launch_path;
    GPtrArray *specs;         // of LaunchSpec; NULL if there is no launch file
    GHashTable *descriptions; // see describe_source
    GHashTable *models;       // see model_source
    GPtrArray *completed;     // of LaunchSpec: those that were inferred from the file's
    double deadline_ms;       // of inference
    Lab lab; // its original is `file`, unless a command puts the repaired one there
} Workbench;

// These print their reason for failing. Reading comes first, so that bad input is reported as such
// on a machine with no device.
Status workbench_read(Workbench *bench, const Options *options, const char *path);
Status workbench_open(Workbench *bench, bool for_timing, bool with_oclgrind);
void workbench_clear(Workbench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workbench, workbench_clear)

Source *load_source(const Options *options, const char *path);
RunnerSettings runner_settings(const Options *options, bool for_timing);

// What the options ask of the passes, for this source.
RewriteRequest source_request(const Options *options, const Source *source);
// For a parse with the source's options and then these. The caller frees `words`.
RewriteRequest plain_request(const Source *source, char *const *options, char ***words);
// The compiler options, and then those of the first launch.
char **workbench_parse_options(const Workbench *bench);
// Whether a rewrite without them failed, or found nothing to do.
bool needs_launch_macros(const RewriteResult *plain, const Source *source);
// A file that needs the macros of its launch file is parsed with those of the first launch.
// NULL if libclang is absent.
RewriteResult *workbench_rewrite(const Workbench *bench, RewriteRequest request);
// NULL, with the reason printed, unless there is an output.
RewriteResult *workbench_rewrite_or_fail(const Workbench *bench, RewriteRequest request);
Source *rewritten_source(const Source *input, const RewriteResult *result);

// Prints the error, and returns the status that it stands for.
Status report_error(const GError *error);
// Ends the line of progress, if a terminal shows one.
void clear_progress(void);

void print_device(FILE *stream, const Lab *lab);
void print_notes(const Lab *lab);
// A report that holds the device, the seed and the notes.
json_t *workbench_json(const Workbench *bench);
// Prints the user's text safely.
void print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
