// Launch files as text: sections of keys and values, with their alternatives spelled out.
#ifndef RUNTIME_LAUNCH_FILE_H
#define RUNTIME_LAUNCH_FILE_H

#include "runtime/error.h"

enum {
    LAUNCH_FILE_SIZE_LIMIT = 4 << 20,
    LAUNCH_LINE_LIMIT = 64 << 10,
    LAUNCH_KEY_LIMIT = 1024,    // in a section
    LAUNCH_COUNT_LIMIT = 10000, // in a file, with every combination of alternatives
};

// [speed] and [speed.ANYTHING] are for timing.
#define SPEED_SECTION "speed"
// other.KEY is the second version's own value for KEY.
#define OTHER_PREFIX "other."
// tune.NAME is a knob: a macro, whose alternatives are not spelled out into launches.
#define KNOB_PREFIX "tune."

typedef struct {
    char *key, *value; // GRefStrings, shared by the combinations
    unsigned line;
    GPtrArray *choices; // of char *: all of a knob's values; NULL for any other key
} Setting;

// What inference knows of a launch that it made.
typedef struct {
    bool is_inferred;      // in part at least
    bool is_modelled;      // its sizes come from the model, which found the original clean
    bool skips_oclgrind;   // unless the device shows a difference
    bool skips_device;     // if Oclgrind runs it
    bool is_extreme;       // it has large or tiny floats, which magnify any change in rounding
    bool overflows;        // the original's signed arithmetic does
    bool models_differ;    // in what the two versions leave in the buffers
    double largest_float;  // in the original's arithmetic
    unsigned run;          // see changes_keep_run
    guint64 steps;         // of the model
    const char *suspicion; // a fault that the model sees in the second version; or NULL
    unsigned suspect_line;
    bool suspicion_is_silent; // Oclgrind does not report its kind
} Provenance;

// One launch before it meets its kernel.
typedef struct {
    char *path; // NULL for an inferred launch
    char *section;
    char *name; // the section, then "key=value" for each key with alternatives
    unsigned line;
    GArray *settings; // of Setting
    Provenance provenance;
} LaunchSpec;

// Both return an array of LaunchSpec.
GPtrArray *launch_file_read(const char *path, GError **error);
GPtrArray *launch_file_parse(const char *path, const char *text, size_t length, GError **error);

GPtrArray *spec_array_new(void);
LaunchSpec *spec_new(const char *section);
LaunchSpec *spec_copy(const LaunchSpec *spec);
void spec_free(LaunchSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchSpec, spec_free)

// Adds the key, or replaces its value.
void spec_set(LaunchSpec *spec, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
const Setting *spec_find(const LaunchSpec *spec, const char *key);
bool spec_is_for_timing(const LaunchSpec *spec);
bool spec_has_other_keys(const LaunchSpec *spec);
// The words of `kernel.options`, and a definition for each knob.
char **spec_options(const LaunchSpec *spec, GError **error);
// The same, from `other.kernel.options` if that is set.
char **spec_other_options(const LaunchSpec *spec, GError **error);
// As a section of a launch file.
char *spec_format(const LaunchSpec *spec);
// Puts the file, line and key before an error's message. Always false.
bool spec_blame(const LaunchSpec *spec, const char *key, GError **error);

#endif
