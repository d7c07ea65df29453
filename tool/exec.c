// The exec command: runs a program with the layer loaded, then says what the layer did.
#include "tool/exec.h"

#include "tool/commands.h"
#include "tool/files.h"
#include "tool/layer/session.h"
#include "tool/messages.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FAST_MACRO "-DCLREWRITE_FAST"

static volatile sig_atomic_t program;

char *exec_rewriter_line(const Options *options)
{
    g_autofree char *self = sibling_path("clrewrite");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, self, EXEC_REWRITE_COMMAND, "--disable=all", NULL);
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        if (options->passes & PASS_BIT(pass))
            g_strv_builder_add_many(builder, "--enable", pass_name(pass), NULL);
    const struct {
        bool given;
        const char *word;
    } flags[] = {{options->assume_padded, "--assume-padded"},
                 {options->widen_all, "--widen=all"},
                 {options->inline_includes, "--inline-includes"},
                 {options->fast_everywhere, "--fast-everywhere"},
                 {options->explain, "--explain"},
                 {options->trace_sites, "--trace-sites"}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i].given)
            g_strv_builder_add(builder, flags[i].word);
    for (char **word = options->compiler; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        g_strv_builder_add_many(builder, "--options", quoted, NULL);
    }

    g_auto(GStrv) words = g_strv_builder_end(builder);
    GString *line = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(line, "%s ", quoted);
    }
    return g_string_free(line, FALSE);
}

// Of the compiler options, only this one reaches the driver: another could change results.
static const char *fast_option(const Options *options)
{
    const char *found = NULL;
    for (char **word = options->compiler; *word; word++)
        if (g_str_equal(*word, FAST_MACRO) || g_str_has_prefix(*word, FAST_MACRO "="))
            found = *word;
    return found;
}

static bool make_folder(const char *path, int mode)
{
    return g_mkdir_with_parents(path, mode) == 0 && access(path, W_OK) == 0;
}

static void set_or_unset(const char *name, const char *value)
{
    if (value)
        g_setenv(name, value, TRUE);
    else
        g_unsetenv(name);
}

static Status add_layer(void)
{
    g_autofree char *layer = sibling_path(LAYER_MODULE);
    if (access(layer, R_OK) != 0)
        return fail_at(layer, "cannot read the layer: %s", g_strerror(errno));
    if (strchr(layer, ':'))
        return fail_at(layer, "OPENCL_LAYERS cannot name a path that holds a colon");
    const char *others = g_getenv("OPENCL_LAYERS");
    g_autofree char *layers = g_strjoin(":", layer, others && *others ? others : NULL, NULL);
    g_setenv("OPENCL_LAYERS", layers, TRUE);
    return STATUS_DONE;
}

static Status prepare_environment(const Options *options, const char *scratch, const char *events)
{
    g_autofree char *capture =
        options->capture ? g_canonicalize_filename(options->capture, NULL) : NULL;
    if (capture && !make_folder(capture, 0777))
        return fail_at(options->capture, "cannot write to the folder: %s", g_strerror(errno));
    if (!write_output(events, "", 0))
        return STATUS_BAD_INPUT;
    g_autofree char *caches = g_canonicalize_filename(g_get_user_cache_dir(), NULL);
    g_autofree char *cache = g_build_filename(caches, "clrewrite", NULL);
    g_autofree char *rewriter = exec_rewriter_line(options);
    g_autofree char *limit = g_strdup_printf("%d", options->capture_limit);
    set_or_unset(ENV_REWRITER, rewriter);
    set_or_unset(ENV_EVENTS, events);
    set_or_unset(ENV_CACHE, make_folder(cache, 0700) ? cache : scratch);
    set_or_unset(ENV_BUILD_OPTIONS, fast_option(options));
    set_or_unset(ENV_TRACE, options->trace_sites ? "1" : NULL);
    set_or_unset(ENV_CAPTURE, capture);
    set_or_unset(ENV_CAPTURE_LIMIT, limit);
    // These hosts would load a binary from their own caches, and show no source.
    g_setenv("PYOPENCL_NO_CACHE", "1", FALSE);
    g_setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", FALSE);
    return add_layer();
}

static void forward_signal(int number, siginfo_t *info, void *context G_GNUC_UNUSED)
{
    // A terminal's signals reach the program by themselves.
    if (info->si_code != SI_KERNEL)
        kill(program, number);
}

static bool run_program(char **command, int *wait_status, GError **error)
{
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGCHLD, SIG_DFL);
    GPid child = 0;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!g_spawn_async(NULL, command, NULL, flags, NULL, NULL, &child, error))
        return false;
    program = child;
    static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    struct sigaction action = {.sa_sigaction = forward_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(forwarded); i++)
        sigaction(forwarded[i], &action, NULL);
    waitpid(child, wait_status, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(forwarded); i++)
        signal(forwarded[i], SIG_DFL);
    return true;
}

static void summarise(const Options *options, const char *events)
{
    unsigned counts[EVENT_COUNT] = {0};
    g_autofree char *log = NULL;
    gsize length = 0;
    g_file_get_contents(events, &log, &length, NULL);
    for (gsize i = 0; i < length; i++)
        counts[(guint8)log[i] % EVENT_COUNT]++;

    if (!counts[EVENT_LAYER_LOADED]) {
        say(SEVERITY_WARNING, "the layer was never loaded, so nothing was rewritten: the program "
                              "did not use OpenCL, or its loader ignores OPENCL_LAYERS");
        return;
    }
    say(SEVERITY_NOTE,
        "programs built from source: %u rewritten, %u with nothing to rewrite, %u failed",
        counts[EVENT_PROGRAM_REWRITTEN], counts[EVENT_PROGRAM_UNCHANGED],
        counts[EVENT_PROGRAM_FAILED]);
    say(SEVERITY_NOTE, "their kernels that ran: %u, of which %u from rewritten programs",
        counts[EVENT_KERNEL_RAN], counts[EVENT_KERNEL_RAN_REWRITTEN]);
    if (counts[EVENT_KERNEL_RAN_REWRITTEN_ON_CPU] && !options->fast_everywhere &&
        !fast_option(options))
        say(SEVERITY_NOTE,
            "wide loads and stores are off on a CPU, unless " FAST_MACRO "=1 is given");
    if (counts[EVENT_PROGRAM_WITHOUT_SOURCE])
        say(SEVERITY_WARNING,
            "programs that came from a binary, with no source to rewrite: %u; if "
            "the host keeps a cache of kernels, clear it",
            counts[EVENT_PROGRAM_WITHOUT_SOURCE]);
    if (options->capture)
        say(SEVERITY_NOTE, "launches captured in %s: %u", options->capture,
            counts[EVENT_LAUNCH_CAPTURED]);
}

static int run_session(const Options *options, const char *scratch)
{
    g_autofree char *events = g_build_filename(scratch, "events", NULL);
    if (prepare_environment(options, scratch, events) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!run_program(options->files, &status, &error))
        return fail("%s", error->message);
    summarise(options, events);
    enum { SIGNAL_STATUS_BASE = 128 }; // as shells report a death by signal
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
}

int command_exec(const Options *options)
{
    if (options->choices || options->werror)
        return fail("--choose and --Werror apply to one file, not to a program's kernels");
    if (options->capture_limit < 0)
        return fail("--capture-limit takes a number of MiB");
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("clrewrite-XXXXXX", &error);
    if (!made)
        return fail("%s", error->message);
    g_autofree char *scratch = g_canonicalize_filename(made, NULL);
    int status = run_session(options, scratch);
    remove_tree(scratch);
    return status;
}
