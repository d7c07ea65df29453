#include "tool/options.h"

#include "tool/plans/plan.h"
#include "tool/suggest.h"

#include <math.h>
#include <string.h>

static Options options = {
    .passes = PASSES_DEFAULT, .seed = 1, .capture_limit = 512, .cache_limit = 256};

const char *const format_names[] = {"text", "json", "sarif", "junit", NULL};

// Returns the index of value among the NULL-terminated names, or -1 with an error.
static int find_name(const char *what, const char *value, const char *const *names, GError **error)
{
    for (int i = 0; names[i]; i++)
        if (g_str_equal(value, names[i]))
            return i;
    g_autofree char *hint = suggestion(value, names);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "unknown %s '%s' (the choices are: %s)%s", what, value, all, hint);
    return -1;
}

static gboolean parse_passes(const char *option, const char *value, void *unused G_GNUC_UNUSED,
                             GError **error)
{
    const char *names[PASS_COUNT + RULE_COUNT + 2] = {[PASS_COUNT] = "all"};
    for (int rule = 0; rule < RULE_COUNT; rule++)
        names[PASS_COUNT + 1 + rule] = rule_at(rule).name;
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        names[pass] = pass_name(pass);

    g_auto(GStrv) listed = g_strsplit(value, ",", -1);
    for (char **name = listed; *name; name++) {
        int pass = find_name("pass or rule", g_strstrip(*name), names, error);
        if (pass < 0)
            return FALSE;
        bool enables = g_str_equal(option, "--enable");
        RuleSet rule = rule_bit(*name);
        PassSet set = rule ? 0 : pass == PASS_COUNT ? PASS_BIT(PASS_COUNT) - 1 : PASS_BIT(pass);
        options.passes = enables ? options.passes | set : options.passes & ~set;
        options.disabled_rules =
            enables ? options.disabled_rules & ~rule : options.disabled_rules | rule;
    }
    return TRUE;
}

static gboolean parse_variant(const char *option, const char *value, void *unused G_GNUC_UNUSED,
                              GError **error)
{
    VariantRequest variant;
    if (!variant_parse(value, &variant)) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s takes what tune prints, such as 'blur kept 1x1x1 lanes=4x2'", option);
        return FALSE;
    }
    if (!options.variants)
        options.variants = g_array_new(FALSE, FALSE, sizeof variant);
    g_array_append_val(options.variants, variant);
    return TRUE;
}

static gboolean parse_keyword(const char *option, const char *value, void *unused G_GNUC_UNUSED,
                              GError **error)
{
    static const char *const widen_names[] = {"auto", "all", NULL};
    static const char *const emit_names[] = {"cl", "c", NULL};
    static const char *const dump_names[] = {"tree", "accesses", "plan", NULL};
    int index = -1;
    if (g_str_equal(option, "--widen")) {
        index = find_name("--widen mode", value, widen_names, error);
        options.widen_all = index == 1;
    } else if (g_str_equal(option, "--dump")) {
        index = find_name("--dump form", value, dump_names, error);
        options.dump = (Dump)(index + DUMP_TREE);
    } else if (g_str_equal(option, "--emit")) {
        index = find_name("--emit form", value, emit_names, error);
        options.emit_c = index == 1;
    } else {
        index = find_name("format", value, format_names, error);
        options.format = (Format)MAX(index, 0);
    }
    return index >= 0;
}

// Values are kept as the bytes that were typed (GLib's "filename"), whatever the locale.
#define ROW(groups, name, letter, flags, kind, data, value, help)                                  \
    {                                                                                              \
        groups,                                                                                    \
        {                                                                                          \
            name, letter, flags, G_OPTION_ARG_##kind, data, help, value                            \
        }                                                                                          \
    }
#define FLAG(groups, name, letter, field, help)                                                    \
    ROW(groups, name, letter, 0, NONE, &options.field, NULL, help)
#define VALUE(groups, name, letter, kind, field, value, help)                                      \
    ROW(groups, name, letter, 0, kind, (void *)&options.field, value, help)
#define PARSED(groups, name, parse, value, help)                                                   \
    ROW(groups, name, 0, G_OPTION_FLAG_FILENAME, CALLBACK, G_GNUC_EXTENSION(void *)(parse), value, \
        help)
#define COMPILER(name, value, help) ROW(OPTIONS_COMPILER, name, 0, 0, FILENAME, NULL, value, help)

// clang-format off
const OptionRow option_table[] = {
    VALUE(OPTIONS_OUTPUT, "output", 'o', FILENAME, output, "FILE", "Write to FILE, not to standard output"),
    FLAG(OPTIONS_BUILD, "in-place", 'i', in_place, "Replace each input with its rewrite"),
    FLAG(OPTIONS_BUILD, "join", 0, join, "Take the inputs as one program, in this order"),
    FLAG(OPTIONS_BUILD, "diff", 0, diff, "Write a patch that git apply takes"),
    PARSED(OPTIONS_BUILD, "emit", parse_keyword, "cl|c", "Write OpenCL C, or a C header that embeds it"),
    PARSED(OPTIONS_BUILD, "dump", parse_keyword, "tree|accesses|plan", "Print what the analyses know, in place of the kernel"),
    VALUE(OPTIONS_BUILD, "symbol", 0, FILENAME, symbol, "NAME", "Name the array of --emit=c"),
    VALUE(OPTIONS_BUILD, "helpers", 0, FILENAME, helpers_header, "FILE", "Include FILE, which the helpers command writes, in place of the helpers"),
    FLAG(OPTIONS_BUILD, "-MD", 0, write_dependencies, "Write a make rule of what the output depends on"),
    VALUE(OPTIONS_BUILD, "-MF", 0, FILENAME, dependency_file, "FILE", "Write that rule to FILE"),
    VALUE(OPTIONS_BUILD, "-MT", 0, FILENAME, dependency_target, "TARGET", "Name the target of that rule"),
    FLAG(OPTIONS_BUILD, "-MP", 0, empty_rules, "Add an empty rule for each included file (always on)"),
    FLAG(OPTIONS_BUILD, "ninja", 0, ninja, "Spell that rule's names for Ninja and CMake, not for make"),

    COMPILER("-D", "NAME[=VALUE]", "Define a macro for the analysis"),
    COMPILER("-U", "NAME", "Undefine a macro"),
    COMPILER("-I", "FOLDER", "Search FOLDER for included files"),
    COMPILER("-include", "FILE", "Read FILE before the input"),
    COMPILER("-cl-std=", "VERSION", "Set the language version; any other -cl- flag is taken too"),
    COMPILER("options", "STRING", "Take the options of a host's clBuildProgram call"),

    PARSED(OPTIONS_PASSES, "enable", parse_passes, "NAME,...", "Turn passes or rules on"),
    PARSED(OPTIONS_PASSES, "disable", parse_passes, "NAME,...", "Turn passes or rules off"),
    FLAG(OPTIONS_PASSES, "assume-padded", 0, assume_padded, "Promise that buffers start and end on 16-byte boundaries"),
    FLAG(OPTIONS_PASSES, "assume-options", 0, assume_options, "Promise that the host builds with exactly these macros"),
    PARSED(OPTIONS_PASSES, "widen", parse_keyword, "auto|all", "With all, turn every global byte read into a word load"),
    FLAG(OPTIONS_PASSES, "inline-includes", 0, inline_includes, "Rewrite included files too, into one output"),
    VALUE(OPTIONS_PASSES, "choose", 0, FILENAME_ARRAY, choices, "SITE=CHOICE", "Fix one site's rewrite, as tune prints it"),
    PARSED(OPTIONS_PASSES, "variant", parse_variant, "VARIANT", "Regroup or coarsen one kernel, as tune prints it"),
    FLAG(OPTIONS_PASSES, "fast-everywhere", 0, fast_everywhere, "Turn fast paths on for every kind of device"),
    FLAG(OPTIONS_PASSES, "explain", 0, explain, "Say what was done at each site, or why not"),
    FLAG(OPTIONS_PASSES, "Werror", 0, werror, "Exit with status 1 if there is a finding"),

    VALUE(OPTIONS_DEVICE, "device", 0, FILENAME, device, "N|NAME|gpu|cpu", "Run on this device"),
    VALUE(OPTIONS_LAUNCH, "launch", 0, FILENAME, launch, "FILE", "Take launches from FILE"),
    VALUE(OPTIONS_LAUNCH, "seed", 0, INT64, seed, "N", "Seed the random data"),
    VALUE(OPTIONS_LAUNCH, "timeout", 0, DOUBLE, timeout, "SECONDS", "Give up on a kernel after this long"),
    VALUE(OPTIONS_BUDGET, "budget", 0, DOUBLE, budget, "SECONDS", "Spend at most this long on inferring launches or on tuning"),
    VALUE(OPTIONS_LAUNCH, "kernel", 0, FILENAME, kernel, "NAME", "Run only this kernel"),
    VALUE(OPTIONS_LAUNCH, "only", 0, FILENAME, only, "LAUNCH", "Run only this launch, or this section"),
    FLAG(OPTIONS_LAUNCH, "infer", 0, infer, "Infer launches, even if there is a launch file"),
    FLAG(OPTIONS_LAUNCH, "no-oclgrind", 0, no_oclgrind, "Use the device alone"),
    VALUE(OPTIONS_COMPARE, "ulp", 0, INT64, ulps, "N", "Let floats differ by N units in the last place"),
    VALUE(OPTIONS_COMPARE, "tolerance", 0, DOUBLE, tolerance, "X", "Let floats differ by X times their size, or by X if below 1"),
    FLAG(OPTIONS_VERIFY, "counts", 0, counts, "Report the accesses and waits that Oclgrind counts"),
    VALUE(OPTIONS_BENCH, "min-speedup", 0, DOUBLE, min_speedup, "X", "Exit with status 1 below this speed-up"),
    VALUE(OPTIONS_TUNE, "write-candidates", 0, FILENAME, write_candidates, "FOLDER", "Write the candidates to FOLDER, and use no device"),
    VALUE(OPTIONS_TUNE, "candidates", 0, FILENAME, candidates, "FOLDER", "Time the candidates in FOLDER, which needs no libclang"),
    FLAG(OPTIONS_TUNE, "new-launch", 0, new_launch, "Let the winner need another launch, and report it"),
    VALUE(OPTIONS_RESOURCES, "group-size", 0, INT64, group_size, "N", "Share memory among groups of N work-items"),
    VALUE(OPTIONS_RUN, "print", 0, FILENAME_ARRAY, print, "NAME[FROM:TO]", "Print a buffer's elements"),
    VALUE(OPTIONS_RUN, "sum", 0, FILENAME_ARRAY, sum, "NAME", "Print the sum of a buffer"),
    VALUE(OPTIONS_RUN, "save", 0, FILENAME_ARRAY, save, "NAME=PATH", "Save a buffer's bytes"),

    FLAG(OPTIONS_EXEC, "time", 0, time, "Report each kernel's launches and device time"),
    FLAG(OPTIONS_EXEC, "tune", 0, tune, "Afterwards, tune the kernels that took the time, for later runs"),
    VALUE(OPTIONS_EXEC, "profile", 0, FILENAME, profile, "FOLDER", "Keep and find the results of --tune in FOLDER"),
    VALUE(OPTIONS_EXEC, "cache-limit", 0, INT, cache_limit, "MIB", "Keep the cache below this size (default 256)"),
    VALUE(OPTIONS_EXEC, "capture", 0, FILENAME, capture, "FOLDER", "Record kernels and launches in FOLDER"),
    VALUE(OPTIONS_EXEC, "capture-limit", 0, INT, capture_limit, "MIB", "Record at most this much data (default 512)"),
    FLAG(OPTIONS_EXEC, "trace-sites", 0, trace_sites, "Have each fast path print a line when it is entered"),

    PARSED(OPTIONS_FORMAT, "format", parse_keyword, "FORMAT", "Write the report in this format"),
    FLAG(OPTIONS_COMMON, "help", 'h', help, "Show this help"),
    FLAG(OPTIONS_COMMON, "version", 0, version, "Show the versions of clrewrite and libclang"),
    {0},
};
// clang-format on

char *option_spelling(const OptionRow *row)
{
    const char *name = row->entry.long_name;
    return g_strconcat(name[0] == '-' ? "" : "--", name, NULL);
}

// GLib knows neither -DX nor -MD, and suggests nothing. So each word is looked up here first, and
// then either kept for the compiler or respelled as --name=value for GLib.
typedef struct {
    unsigned groups;
    GStrvBuilder *compiler, *for_glib, *operands;
} Sorter;

static bool takes_joined_value(const OptionRow *row)
{
    const char *name = row->entry.long_name;
    return name[0] == '-' && row->entry.arg_description && !g_str_equal(name, "-include");
}

// Sets *value to the value that the word itself holds, if it holds one.
static bool word_matches(const char *word, const OptionRow *row, const char **value)
{
    if (row->entry.short_name && word[1] == row->entry.short_name) {
        *value = word[2] ? word + 2 : NULL;
        return !*value || (row->entry.arg_description && !g_str_has_prefix(word, "-options"));
    }
    g_autofree char *spelling = option_spelling(row);
    if (!g_str_has_prefix(word, spelling))
        return false;
    const char *rest = word + strlen(spelling);
    if (*rest == '\0' || takes_joined_value(row)) {
        *value = *rest ? rest : NULL;
        return true;
    }
    *value = rest + 1;
    return *rest == '=';
}

static const OptionRow *find_row(const char *word, unsigned groups, const char **value,
                                 GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    bool of_other_command = false;
    for (const OptionRow *row = option_table; row->groups; row++) {
        bool matches = word_matches(word, row, value);
        if (!(row->groups & groups))
            of_other_command |= matches;
        else if (matches)
            return row;
        else
            g_ptr_array_add(known, option_spelling(row));
    }
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autofree char *hint = suggestion(name, (const char *const *)known->pdata);
    if (of_other_command)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION,
                    "this command does not take the option '%s'", name);
    else
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION, "unknown option '%s'%s",
                    name, hint);
    return NULL;
}

static void add_joined(GStrvBuilder *words, const char *head, const char *tail)
{
    g_autofree char *word = g_strconcat(head, tail, NULL);
    g_strv_builder_add(words, word);
}

static bool add_host_options(GStrvBuilder *compiler, const char *string, GError **error)
{
    static const char *const joinable[] = {"-D", "-U", "-I", NULL};
    g_autofree char *line = g_strstrip(g_strdup(string));
    g_auto(GStrv) words = NULL;
    if (*line && !g_shell_parse_argv(line, NULL, &words, error)) {
        g_prefix_error(error, "--options: ");
        return false;
    }
    for (char **word = words; word && *word; word++) {
        const char *head = word[1] && g_strv_contains(joinable, *word) ? *word++ : "";
        add_joined(compiler, head, *word);
    }
    return true;
}

static bool sort_option(Sorter *sorter, const OptionRow *row, const char *value, GError **error)
{
    const char *name = row->entry.long_name;
    if (g_str_equal(name, "options"))
        return add_host_options(sorter->compiler, value, error);
    if (g_str_equal(name, "-include")) {
        g_strv_builder_add_many(sorter->compiler, name, value, NULL);
    } else if (row->groups == OPTIONS_COMPILER) {
        add_joined(sorter->compiler, name, value);
    } else {
        g_autofree char *word = g_strconcat("--", name, value ? "=" : NULL, value, NULL);
        g_strv_builder_add(sorter->for_glib, word);
    }
    return true;
}

// Sorts the option at *next, and leaves *next on the last word that it used.
static bool take_option(Sorter *sorter, char ***next, GError **error)
{
    const char *word = **next;
    if (g_str_has_prefix(word, "-cl-") && (sorter->groups & OPTIONS_COMPILER)) {
        g_strv_builder_add(sorter->compiler, word);
        return true;
    }
    const char *value = NULL;
    const OptionRow *row = find_row(word, sorter->groups, &value, error);
    if (!row)
        return false;
    const char *wanted = row->entry.arg_description;
    if (wanted && !value && (*next)[1])
        value = *++*next;
    bool lacks_value = wanted && (!value || (!*value && row->entry.arg_data));
    if (lacks_value || (!wanted && value)) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "the option '%s' takes %s",
                    word, wanted ? wanted : "no value");
        return false;
    }
    return sort_option(sorter, row, value, error);
}

static bool sort_words(Sorter *sorter, char **words, GError **error)
{
    bool only_operands = false;
    for (char **next = words; *next; next++) {
        if (only_operands || (*next)[0] != '-' || g_str_equal(*next, "-")) {
            g_strv_builder_add(sorter->operands, *next);
            // What follows the name of a program to run is that program's.
            only_operands |= (sorter->groups & OPTIONS_EXEC) != 0;
        } else if (g_str_equal(*next, "--")) {
            only_operands = true;
        } else if (!take_option(sorter, &next, error)) {
            return false;
        }
    }
    return true;
}

static bool store_values(GStrvBuilder *for_glib, unsigned groups, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    for (const OptionRow *row = option_table; row->groups; row++)
        if ((row->groups & groups) && row->entry.arg_data)
            g_option_context_add_main_entries(context, (GOptionEntry[]){row->entry, {0}}, NULL);
    g_auto(GStrv) words = g_strv_builder_end(for_glib);
    return g_option_context_parse_strv(context, &words, error);
}

static const char *find_conflict(void)
{
    if (options.widen_all && !options.assume_padded)
        return "--widen=all reads neighbouring bytes, so it needs --assume-padded";
    if (!isfinite(options.timeout) || options.timeout < 0)
        return "--timeout takes a positive number of seconds";
    if (!isfinite(options.budget) || options.budget < 0)
        return "--budget takes a positive number of seconds";
    if (options.ulps < 0 || !isfinite(options.tolerance) || options.tolerance < 0)
        return "--ulp and --tolerance take a number that is not negative";
    if (options.group_size < 0)
        return "--group-size takes a positive number";
    if (!isfinite(options.min_speedup) || options.min_speedup < 0)
        return "--min-speedup takes a positive number";
    return NULL;
}

const Options *options_parse(char **words, unsigned groups, GError **error)
{
    g_autoptr(GStrvBuilder) compiler = g_strv_builder_new();
    g_autoptr(GStrvBuilder) for_glib = g_strv_builder_new();
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    g_strv_builder_add(for_glib, "clrewrite");
    Sorter sorter = {groups | OPTIONS_COMMON, compiler, for_glib, operands};
    if (!sort_words(&sorter, words, error) || !store_values(for_glib, sorter.groups, error))
        return NULL;

    options.compiler = g_strv_builder_end(compiler);
    options.files = g_strv_builder_end(operands);
    options.file_count = g_strv_length(options.files);
    const char *conflict = find_conflict();
    if (conflict) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, conflict);
        return NULL;
    }
    return &options;
}
