// The manual page, which the build makes from the tables of commands and options.
#include "tool/files.h"
#include "tool/help.h"

static const char opening[] =
    ".SH NAME\n"
    "clrewrite \\- make OpenCL programs faster, and check them\n"
    ".SH SYNOPSIS\n"
    ".B clrewrite\n"
    "[\\fICOMMAND\\fR] [\\fIOPTION\\fR...] [\\fIFILE\\fR...]\n"
    ".SH DESCRIPTION\n"
    "clrewrite rewrites the source of OpenCL C kernels so that they wait less on memory, finds\n"
    "faults in them, and runs two versions to compare and time them. Under exec it does so for an\n"
    "unchanged program, and chooses better launches too.\n"
    "Options may come before or after files, and the file \\- is standard input.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone. For verify: equivalent, or repaired.\n"
    ".TP\n1\nA finding of check or \\-\\-Werror, a difference, or too small a speed-up.\n"
    ".TP\n2\nBad usage or input. No output is written, and an existing one is untouched.\n"
    ".TP\n3\nInconclusive: no device, or the original cannot be tested.\n"
    ".PP\nexec exits as its program did.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nIf set and not empty, messages have no colour.\n"
    ".TP\n.B XDG_CACHE_HOME\nexec keeps rewritten kernels and tuned launches in its folder "
    "clrewrite.\n"
    ".SH SEE ALSO\n"
    "The manual, in share/doc/clrewrite under the installation's prefix.\n";

static void append_line(GString *page, const char *request, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_append_printf(page, "%s\\&%s\n", request, escaped->str);
}

static void append_option(GString *page, const OptionRow *row)
{
    g_autofree char *synopsis = option_synopsis(row);
    g_autoptr(GString) text = g_string_new(row->entry.description);
    const char *separator = " (";
    for (const Command *command = command_table; command->name; command++) {
        if (command->summary && command_uses(command, row)) {
            g_string_append_printf(text, "%s%s", separator, command->name);
            separator = ", ";
        }
    }
    g_string_append(text, ").");
    append_line(page, ".TP\n.B ", synopsis);
    append_line(page, "", text->str);
}

int command_man_page(const Options *options)
{
    g_autoptr(GString) page =
        g_string_new(".TH CLREWRITE 1 \"\" \"clrewrite " CLREWRITE_VERSION "\"\n");
    g_string_append(page, opening);
    g_string_append(page, ".SH COMMANDS\n");
    for (const Command *command = command_table; command->name; command++) {
        if (!command->summary)
            continue;
        g_autofree char *usage = command_usage(command);
        g_autofree char *sentence = g_strconcat(command->summary, ". For example:", NULL);
        append_line(page, ".TP\n.B ", usage);
        append_line(page, "", sentence);
        append_line(page, ".br\n", command->example);
    }
    g_string_append(page, ".SH OPTIONS\n");
    for (const OptionRow *row = option_table; row->groups; row++)
        append_option(page, row);
    g_string_append(page, ".SH PASSES\n");
    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        append_line(page, pass ? ".br\n" : "", pass_name(pass));
        g_string_append(page, PASSES_DEFAULT & PASS_BIT(pass) ? "" : "(off by default)\n");
    }
    g_string_append(page, ".SH RULES\n");
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        append_line(page, ".TP\n", rule_at(rule).name);
        append_line(page, "", rule_at(rule).description);
    }
    g_string_append(page, closing);
    return write_output(options->output, page->str, page->len) ? STATUS_DONE : STATUS_BAD_INPUT;
}
