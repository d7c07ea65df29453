#include "tool/commands.h"
#include "tool/exec.h"
#include "tool/help.h"
#include "tool/messages.h"
#include "tool/suggest.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum {
    ANY_NUMBER = G_MAXINT,
    REWRITING = OPTIONS_COMPILER | OPTIONS_PASSES,
    RUNNING = REWRITING | OPTIONS_DEVICE | OPTIONS_LAUNCH | OPTIONS_BUDGET,
};

#define REWRITING_ONLY                                                                             \
    "enable disable assume-padded assume-options widen inline-includes choose variant "            \
    "fast-everywhere explain Werror "

// clang-format off
const Command command_table[] = {
    {"rewrite", command_rewrite, "FILE", 1, ANY_NUMBER,
     REWRITING | OPTIONS_OUTPUT | OPTIONS_BUILD, FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_SARIF),
     "Make a kernel's loops and copies faster, and repair its async copies",
     "clrewrite -DROUNDS=80 kernel.cl -o fast.cl --explain", ""},
    {"check", command_check, "FILE...", 1, ANY_NUMBER,
     REWRITING | OPTIONS_OUTPUT | OPTIONS_BUILD, FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_SARIF) | FORMAT_BIT(FORMAT_JUNIT),
     "Report faults, and write no kernel",
     "clrewrite check --format=sarif kernels/*.cl > findings.sarif",
     "output in-place diff emit dump symbol helpers -MD -MF -MT -MP ninja assume-padded widen choose variant fast-everywhere Werror "},
    {"verify", command_verify, "FILE [OTHER]", 1, 2,
     RUNNING | OPTIONS_COMPARE | OPTIONS_VERIFY, FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_JUNIT),
     "Run FILE against OTHER, or against its own rewrite, and compare",
     "clrewrite verify kernel.cl edited.cl --ulp 2",
     "explain Werror "},
    {"bench", command_bench, "FILE [OTHER]", 1, 2,
     RUNNING | OPTIONS_COMPARE | OPTIONS_BENCH, FORMAT_BIT(FORMAT_JSON),
     "Verify on the device, then time both versions",
     "clrewrite bench kernel.cl --device gpu --min-speedup 2",
     "explain Werror "},
    {"tune", command_tune, "FILE", 1, 1,
     RUNNING | OPTIONS_COMPARE | OPTIONS_OUTPUT | OPTIONS_TUNE, FORMAT_BIT(FORMAT_JSON),
     "Time the candidate rewrites on a device, and keep those that win",
     "clrewrite tune kernel.cl -o fast.cl",
     "Werror "},
    {"run", command_run, "FILE", 1, 1, RUNNING | OPTIONS_RUN, 0,
     "Run a kernel once, and read its results",
     "clrewrite run kernel.cl --print 'out[10:20]' --sum out",
     REWRITING_ONLY},
    {"launch", command_launch, "FILE", 1, 1, RUNNING | OPTIONS_OUTPUT, 0,
     "Print the launch file that verify would infer",
     "clrewrite launch kernel.cl -o kernel.launch",
     REWRITING_ONLY "only "},
    {"resources", command_resources, "FILE", 1, 1,
     RUNNING | OPTIONS_RESOURCES, FORMAT_BIT(FORMAT_JSON),
     "Show each kernel's private, local and constant memory beside a device's limits",
     "clrewrite resources kernel.cl --group-size 256",
     "explain Werror launch seed budget only infer no-oclgrind "},
    {"helpers", command_helpers, "", 0, 0, OPTIONS_OUTPUT, 0,
     "Print the header that kernels include if they are rewritten with --helpers",
     "clrewrite helpers -o kernels/clrewrite.h", ""},
    {"devices", command_devices, "", 0, 0, OPTIONS_DEVICE, FORMAT_BIT(FORMAT_JSON),
     "List the OpenCL devices and their limits",
     "clrewrite devices", ""},
    {"exec", command_exec, "-- PROGRAM [ARGUMENT...]", 1, ANY_NUMBER,
     REWRITING | OPTIONS_EXEC | OPTIONS_OUTPUT | OPTIONS_BUDGET, FORMAT_BIT(FORMAT_JSON),
     "Run an OpenCL program with its kernels rewritten",
     "clrewrite exec --capture kernels -- python3 train.py",
     "choose variant Werror "},
    {EXEC_REWRITE_COMMAND, command_exec_rewrite, "FILE", 1, 1, REWRITING | OPTIONS_EXEC, 0, NULL, NULL, ""},
    {"man-page", command_man_page, "", 0, 0, OPTIONS_OUTPUT, 0, NULL, NULL, ""},
    {0},
};
// clang-format on

static const Command *find_command(const char *name)
{
    for (const Command *command = command_table; name && command->name; command++)
        if (g_str_equal(name, command->name))
            return command;
    return NULL;
}

// A first word that is no file but is nearly a command was meant as one.
static bool report_mistyped_command(const char *word)
{
    if (word[0] == '-' || strpbrk(word, "./") || g_file_test(word, G_FILE_TEST_EXISTS))
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const Command *command = command_table; command->name; command++)
        if (command->summary)
            g_ptr_array_add(names, (void *)command->name);
    g_autofree char *hint = suggestion(word, (const char *const *)names->pdata);
    fail("'%s' is neither a command nor a file%s", word, hint);
    return true;
}

static int run_command(const Command *command, char **words)
{
    g_autoptr(GError) error = NULL;
    const Options *options = options_parse(words, command_groups(command), &error);
    if (!options)
        return fail("%s", error->message);
    if (options->help)
        return print_help(command);
    if (options->version)
        return print_version();
    if (options->format != FORMAT_TEXT && !(command->formats & FORMAT_BIT(options->format)))
        return fail("%s has no %s report", command->name, format_names[options->format]);
    if (options->file_count < command->min_operands ||
        options->file_count > command->max_operands) {
        g_autofree char *usage = command_usage(command);
        return fail("too %s operands; usage: %s",
                    options->file_count < command->min_operands ? "few" : "many", usage);
    }
    return command->run(options);
}

static int dispatch(char **words)
{
    if (!words[0]) {
        g_autofree char *usage = command_usage(command_table);
        return fail("no input file; usage: %s (see clrewrite --help)", usage);
    }
    if (g_str_equal(words[0], "help")) {
        const Command *topic = words[1] ? find_command(words[1]) : command_table;
        return topic ? print_help(topic) : fail("unknown command '%s'", words[1]);
    }
    const Command *command = find_command(words[0]);
    if (command)
        return run_command(command, words + 1);
    if (report_mistyped_command(words[0]))
        return STATUS_BAD_INPUT;
    return run_command(command_table, words);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    // Only the character set follows the user's locale: numbers are read and written one way.
    setlocale(LC_CTYPE, "");
    g_set_prgname("clrewrite");
    // A write past the user's file-size limit should fail like any other, not kill us.
    signal(SIGXFSZ, SIG_IGN);

    int status = dispatch(argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_BAD_INPUT)
        return fail("cannot write to standard output");
    return status;
}
