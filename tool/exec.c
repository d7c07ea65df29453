// The exec command: runs a program with the layer loaded, then says what the layer did.
#include "tool/exec.h"

#include "tool/commands.h"
#include "tool/files.h"
#include "tool/layer/session.h"
#include "tool/messages.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t program;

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

static void count_events(const char *events, unsigned counts[EVENT_COUNT])
{
    g_autofree char *log = NULL;
    gsize length = 0;
    g_file_get_contents(events, &log, &length, NULL);
    for (gsize i = 0; i < length; i++)
        counts[(guint8)log[i] % EVENT_COUNT]++;
}

static void summarise(const Options *options, const unsigned counts[EVENT_COUNT])
{
    if (!counts[EVENT_LAYER_LOADED]) {
        say(SEVERITY_WARNING, "the layer was never loaded, so nothing was rewritten: the program "
                              "used no OpenCL loader, or lost LD_PRELOAD and OPENCL_LAYERS");
        return;
    }
    say(SEVERITY_NOTE,
        "programs built from source: %u rewritten, %u with nothing to rewrite, %u failed",
        counts[EVENT_PROGRAM_REWRITTEN], counts[EVENT_PROGRAM_UNCHANGED],
        counts[EVENT_PROGRAM_FAILED]);
    say(SEVERITY_NOTE, "their kernels that ran: %u, of which %u from rewritten programs",
        counts[EVENT_KERNEL_RAN], counts[EVENT_KERNEL_RAN_REWRITTEN]);
    if (counts[EVENT_KERNEL_RAN_RESHAPED] || counts[EVENT_KERNEL_RAN_TUNED])
        say(SEVERITY_NOTE, "kernels that ran with another launch: %u; as tuned: %u",
            counts[EVENT_KERNEL_RAN_RESHAPED], counts[EVENT_KERNEL_RAN_TUNED]);
    bool user_chose = options->fast_everywhere || exec_fast_option(options);
    if (counts[EVENT_KERNEL_RAN_REWRITTEN_ON_CPU] && !user_chose)
        say(SEVERITY_NOTE,
            "wide loads and stores are off on a CPU, unless " FAST_OPTION "=1 is given");
    if (counts[EVENT_KERNEL_RAN_REWRITTEN_ON_UNKNOWN_DEVICE] && !user_chose)
        say(SEVERITY_NOTE, "fast paths for GPUs are off, since not every device is NVIDIA's or "
                           "AMD's; compare --time with and without " FAST_OPTION
                           "=1 --disable=regroup,coarsen, or use --tune");
    if (counts[EVENT_PROGRAM_WITHOUT_SOURCE])
        say(SEVERITY_WARNING,
            "programs that came from a binary, with no source to rewrite: %u; if "
            "the host keeps a cache of kernels, clear it",
            counts[EVENT_PROGRAM_WITHOUT_SOURCE]);
    if (options->capture)
        say(SEVERITY_NOTE, "launches captured in %s: %u", options->capture,
            counts[EVENT_LAUNCH_CAPTURED]);
}

static void restore_environment(char **environment)
{
    clearenv();
    for (char **entry = environment; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        if (parts[0] && parts[1])
            g_setenv(parts[0], parts[1], TRUE);
    }
}

static int run_session(const Options *options, const Session *session)
{
    g_auto(GStrv) environment = g_get_environ();
    if (exec_prepare_environment(options, session) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!run_program(options->files, &status, &error))
        return fail("%s", error->message);
    enum { SIGNAL_STATUS_BASE = 128 }; // as shells report a death by signal
    status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);

    unsigned counts[EVENT_COUNT] = {0};
    count_events(session->events, counts);
    summarise(options, counts);
    if (counts[EVENT_CACHE_GREW])
        exec_trim_cache(session->cache, (guint64)options->cache_limit << 20);
    g_autoptr(GPtrArray) tallies = session->tallies ? exec_read_tallies(session->tallies) : NULL;
    if (options->time && !exec_report_times(options, tallies) && status == 0)
        status = STATUS_BAD_INPUT;
    if (options->tune) {
        restore_environment(environment);
        exec_tune(options, session, tallies);
    }
    return status;
}

static Status check_options(const Options *options)
{
    if (options->choices || options->variants || options->werror)
        return fail("--choose and --Werror apply to one file, not to a program's kernels; so does "
                    "--variant");
    if (options->budget > 0 && !options->tune)
        return fail("--budget is for --tune");
    if (options->tune && exec_fast_option(options))
        return fail("--tune cannot choose what " FAST_OPTION " forces");
    if (options->profile && !options->tune && !g_file_test(options->profile, G_FILE_TEST_IS_DIR))
        return fail_at(options->profile, "there is no such folder; --tune makes it");
    if (options->capture_limit < 0 || options->cache_limit < 0)
        return fail("--capture-limit and --cache-limit take a number of MiB");
    if (!options->time && (options->output || options->format != FORMAT_TEXT))
        return fail("-o and --format are for the report of --time");
    // The program may run for hours, so a mistyped folder is refused first.
    g_autofree char *folder = g_path_get_dirname(options->output ? options->output : ".");
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_at(options->output, "there is no such folder");
    return STATUS_DONE;
}

int command_exec(const Options *options)
{
    if (check_options(options) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("clrewrite-XXXXXX", &error);
    if (!made)
        return fail("%s", error->message);
    g_autofree char *scratch = g_canonicalize_filename(made, NULL);
    g_autofree char *events = g_build_filename(scratch, "events", NULL);
    g_autofree char *tallies =
        options->time || options->tune ? g_build_filename(scratch, "tallies", NULL) : NULL;
    g_autofree char *cache = exec_open_cache(scratch);
    g_autofree char *profiles = options->profile ? g_canonicalize_filename(options->profile, NULL)
                                                 : g_build_filename(cache, CACHE_PROFILES, NULL);
    g_autofree char *capture = options->capture ? g_canonicalize_filename(options->capture, NULL)
                               : options->tune  ? g_build_filename(scratch, "capture", NULL)
                                                : NULL;
    int status =
        run_session(options, &(Session){scratch, events, tallies, cache, profiles, capture});
    remove_tree(scratch);
    return status;
}
