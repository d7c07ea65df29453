// The environment that brings the layer into a program, and tells it what to do.
#include "tool/exec.h"
#include "tool/files.h"
#include "tool/layer/session.h"
#include "tool/messages.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(line, "%s ", quoted);
}

// Our folders are searched after the host's, and our macros give way to its.
static char *compiler_line(const Options *options, bool wants_folders)
{
    GString *line = g_string_new(NULL);
    for (char **word = options->compiler; *word; word++)
        if (g_str_has_prefix(*word, "-I") == wants_folders)
            append_word(line, *word);
    return g_string_free(line, FALSE);
}

// The macros that exec itself is given reach the analysis, but not the driver.
static bool adds_macros(const Options *options)
{
    for (char **word = options->compiler; *word; word++)
        if (!g_str_has_prefix(*word, "-I") && !strstr(*word, "CLREWRITE_FAST"))
            return true;
    return false;
}

static char *rewriter_line(const Options *options)
{
    g_autofree char *self = sibling_path("clrewrite");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, self, EXEC_REWRITE_COMMAND, "--disable=all", NULL);
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        if (options->passes & PASS_BIT(pass))
            g_strv_builder_add_many(builder, "--enable", pass_name(pass), NULL);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (options->disabled_rules & rule_bit(rule_at(rule).name))
            g_strv_builder_add_many(builder, "--disable", rule_at(rule).name, NULL);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (options->disabled_rules & rule_bit(rule_at(rule).name))
            g_strv_builder_add_many(builder, "--disable", rule_at(rule).name, NULL);
    const struct {
        bool given;
        const char *word;
    } flags[] = {{options->assume_padded, "--assume-padded"},
                 {options->assume_options || !adds_macros(options), "--assume-options"},
                 {options->widen_all, "--widen=all"},
                 {options->inline_includes, "--inline-includes"},
                 {options->fast_everywhere, "--fast-everywhere"},
                 {options->explain, "--explain"},
                 {options->trace_sites, "--trace-sites"}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i].given)
            g_strv_builder_add(builder, flags[i].word);
    g_autofree char *macros = compiler_line(options, false);
    g_strv_builder_add_many(builder, "--options", macros, NULL);

    g_auto(GStrv) words = g_strv_builder_end(builder);
    GString *line = g_string_new(NULL);
    for (char **word = words; *word; word++)
        append_word(line, *word);
    return g_string_free(line, FALSE);
}

static char *rewriter_version(void)
{
    static const char *const parts[] = {"clrewrite", PASSES_MODULE};
    GString *version = g_string_new(CLREWRITE_VERSION);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = sibling_path(parts[i]);
        struct stat status = {0};
        stat(path, &status);
        g_string_append_printf(version, " %jd %jd", (intmax_t)status.st_size,
                               (intmax_t)status.st_mtime);
    }
    return g_string_free(version, FALSE);
}

// Of the compiler options, only this one reaches the driver: another could change results.
const char *exec_fast_option(const Options *options)
{
    const char *found = NULL;
    for (char **word = options->compiler; *word; word++)
        if (g_str_equal(*word, FAST_OPTION) || g_str_has_prefix(*word, FAST_OPTION "="))
            found = *word;
    return found;
}

static void set_or_unset(const char *name, const char *value)
{
    if (value)
        g_setenv(name, value, TRUE);
    else
        g_unsetenv(name);
}

static void add_to_list(const char *name, const char *item, bool goes_first)
{
    const char *others = g_getenv(name);
    g_autofree char *list = !others || !*others ? g_strdup(item)
                            : goes_first        ? g_strjoin(":", item, others, NULL)
                                                : g_strjoin(":", others, item, NULL);
    g_setenv(name, list, TRUE);
}

// Last, so that the user's own libraries see the program's calls and not a twin's.
static Status add_preload(const char *scratch)
{
    g_autofree char *module = sibling_path(PRELOAD_MODULE);
    g_autofree char *link = g_build_filename(scratch, PRELOAD_MODULE, NULL);
    if (access(module, R_OK) != 0)
        return fail_at(module, "cannot read the library: %s", g_strerror(errno));
    const char *path = strpbrk(module, " :") && symlink(module, link) == 0 ? link : module;
    if (strpbrk(path, " :")) {
        say(SEVERITY_WARNING, "LD_PRELOAD cannot name a path with a space, in the installation or "
                              "in TMPDIR; only a loader that knows layers will load ours");
        return STATUS_DONE;
    }
    add_to_list("LD_PRELOAD", path, false);
    // AddressSanitizer would refuse to start behind another library.
    add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", true);
    return STATUS_DONE;
}

// First, which is nearest to the driver, for the same reason.
static Status add_layer(void)
{
    g_autofree char *layer = sibling_path(LAYER_MODULE);
    if (access(layer, R_OK) != 0)
        return fail_at(layer, "cannot read the layer: %s", g_strerror(errno));
    g_setenv(ENV_LAYER, layer, TRUE);
    if (!strchr(layer, ':'))
        add_to_list("OPENCL_LAYERS", layer, true);
    return STATUS_DONE;
}

Status exec_prepare_environment(const Options *options, const Session *session)
{
    if (session->capture && !make_folder(session->capture, 0777))
        return fail_at(options->capture ? options->capture : session->capture,
                       "cannot write to the folder: %s", g_strerror(errno));
    if (options->tune && !make_folder(session->profiles, 0777))
        return fail_at(session->profiles, "cannot write to the folder: %s", g_strerror(errno));
    if (session->tallies && !make_folder(session->tallies, 0700))
        return fail_at(session->tallies, "cannot make the folder: %s", g_strerror(errno));
    if (!write_output(session->events, "", 0))
        return STATUS_BAD_INPUT;
    g_autofree char *rewriter = rewriter_line(options);
    g_autofree char *folders = compiler_line(options, true);
    g_autofree char *version = rewriter_version();
    g_autofree char *limit = g_strdup_printf("%d", options->capture_limit);
    set_or_unset(ENV_REWRITER, rewriter);
    set_or_unset(ENV_INCLUDE_OPTIONS, folders);
    set_or_unset(ENV_VERSION, version);
    set_or_unset(ENV_EVENTS, session->events);
    set_or_unset(ENV_CACHE, session->cache);
    set_or_unset(ENV_BUILD_OPTIONS, exec_fast_option(options));
    set_or_unset(ENV_TRACE, options->trace_sites ? "1" : NULL);
    set_or_unset(ENV_TALLIES, session->tallies);
    set_or_unset(ENV_TUNING, options->tune ? "1" : NULL);
    set_or_unset(ENV_PROFILES, session->profiles);
    set_or_unset(ENV_NOTE_PROFILES, options->profile && !options->tune ? "1" : NULL);
    set_or_unset(ENV_CAPTURE, session->capture);
    set_or_unset(ENV_CAPTURE_LIMIT, limit);
    exec_separate_host_caches(session->cache);
    Status status = add_layer();
    return status ? status : add_preload(session->scratch);
}
