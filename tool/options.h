// The command line. To add an option, add a field here and a row to the table in options.c.
#ifndef TOOL_OPTIONS_H
#define TOOL_OPTIONS_H

#include "passes/passes.h"

// A command takes whole groups of options.
typedef enum {
    OPTIONS_COMMON = 1 << 0,   // taken by every command
    OPTIONS_COMPILER = 1 << 1, // -D, -I, --options...
    OPTIONS_PASSES = 1 << 2,   // --enable, --assume-padded...
    OPTIONS_OUTPUT = 1 << 3,   // -o
    OPTIONS_BUILD = 1 << 4,    // --diff, -i, -MD...
    OPTIONS_FORMAT = 1 << 5,
    OPTIONS_DEVICE = 1 << 6,
    OPTIONS_LAUNCH = 1 << 7, // --launch, --seed, --timeout
    OPTIONS_COMPARE = 1 << 8,
    OPTIONS_VERIFY = 1 << 9,
    OPTIONS_BENCH = 1 << 10,
    OPTIONS_RUN = 1 << 11,
    OPTIONS_RESOURCES = 1 << 12,
    OPTIONS_TUNE = 1 << 13,
    OPTIONS_EXEC = 1 << 14,
    OPTIONS_BUDGET = 1 << 20,
} OptionGroup;

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_JUNIT, FORMAT_COUNT } Format;
#define FORMAT_BIT(format) (1U << (format))

// Strings and string vectors are NULL when the option was not given, unless noted.
typedef struct {
    char **files; // the operands; never NULL
    unsigned file_count;
    gboolean help, version;

    // Never NULL. In the order given, as "-DX=1", "-UX", "-Idir", "-include" "file", "-cl-..." and
    // whatever else --options held.
    char **compiler;

    PassSet passes;
    RuleSet disabled_rules;
    Dump dump;
    gboolean assume_padded, assume_options, widen_all, inline_includes, fast_everywhere;
    char **choices;
    GArray *variants; // of VariantRequest
    gboolean explain, werror;

    char *output;
    gboolean join, diff, in_place, emit_c, write_dependencies, empty_rules, ninja;
    char *dependency_file, *dependency_target, *symbol, *helpers_header;
    Format format;

    char *device, *launch;
    gint64 seed;
    double timeout, budget; // seconds; 0 when not given

    char *kernel, *only;
    gboolean infer, no_oclgrind, counts;
    gint64 ulps;
    double tolerance;

    double min_speedup;
    char *write_candidates, *candidates;
    gboolean new_launch;
    gint64 group_size;
    char **print, **sum, **save;

    char *capture, *profile;
    gboolean tune;
    int capture_limit, cache_limit; // MiB
    gboolean time, trace_sites;
} Options;

typedef struct {
    unsigned groups;    // of OptionGroup
    GOptionEntry entry; // a long name that starts with '-' is spelled as it stands
} OptionRow;

// Ends with a row of no groups.
extern const OptionRow option_table[];
extern const char *const format_names[];

// The option as the user types it, without its value.
char *option_spelling(const OptionRow *row);

// Parses the words after the command's name, once in a process. The result is never freed.
const Options *options_parse(char **words, unsigned groups, GError **error);

#endif
