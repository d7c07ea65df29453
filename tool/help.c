#include "tool/help.h"

#include "tool/messages.h"
#include "tool/rewriter.h"

#include <stdio.h>
#include <string.h>

unsigned command_groups(const Command *command)
{
    return command->groups | OPTIONS_COMMON | (command->formats ? OPTIONS_FORMAT : 0);
}

bool command_uses(const Command *command, const OptionRow *row)
{
    g_auto(GStrv) unused = g_strsplit(command->unused, " ", 0);
    return (row->groups & command_groups(command)) &&
           !g_strv_contains((const char *const *)unused, row->entry.long_name);
}

char *command_usage(const Command *command)
{
    bool named = command != command_table;
    return g_strchomp(g_strdup_printf("clrewrite %s%s[OPTION...] %s", named ? command->name : "",
                                      named ? " " : "", command->operands));
}

char *option_synopsis(const OptionRow *row)
{
    GString *text = g_string_new(NULL);
    if (row->entry.short_name)
        g_string_append_printf(text, "-%c, ", row->entry.short_name);
    g_autofree char *spelling = option_spelling(row);
    g_string_append(text, spelling);
    if (row->entry.arg_description)
        g_string_append_printf(text, "%s%s", g_str_has_suffix(spelling, "=") ? "" : " ",
                               row->entry.arg_description);
    return g_string_free(text, FALSE);
}

static void print_choices(const Command *command)
{
    if ((command->groups & OPTIONS_PASSES) && !strstr(command->unused, "enable")) {
        printf("\nPasses:");
        for (PassId pass = 0; pass < PASS_COUNT; pass++)
            printf("%s %s%s", pass % 4 ? "" : "\n ", pass_name(pass),
                   PASSES_DEFAULT & PASS_BIT(pass) ? "" : " (off by default)");
        printf("\n\nRules:");
        for (int rule = 0; rule < RULE_COUNT; rule++)
            printf("%s %s", rule % 4 ? "" : "\n ", rule_at(rule).name);
        printf("\n");
    }
    if (command->formats) {
        printf("\nFormats:\n  text");
        for (Format format = 0; format < FORMAT_COUNT; format++)
            if (command->formats & FORMAT_BIT(format))
                printf(" %s", format_names[format]);
        printf("\n");
    }
}

Status print_help(const Command *command)
{
    if (!command->summary)
        return fail("%s is for clrewrite's own use", command->name);
    g_autofree char *usage = command_usage(command);
    printf("Usage: %s\n\n%s.\n", usage, command->summary);
    if (command == command_table) {
        printf("\nOther commands (clrewrite COMMAND --help):\n");
        for (const Command *other = command_table + 1; other->name; other++)
            if (other->summary)
                printf("  %-11s %s\n", other->name, other->summary);
    }
    printf("\nOptions:\n");
    for (const OptionRow *row = option_table; row->groups; row++) {
        if (command_uses(command, row)) {
            g_autofree char *synopsis = option_synopsis(row);
            printf("  %-24s %s\n", synopsis, row->entry.description);
        }
    }
    print_choices(command);
    printf("\nExample:\n  %s\n", command->example);
    return STATUS_DONE;
}

Status print_version(void)
{
    g_autofree char *clang = rewriter_clang_version();
    printf("clrewrite %s\nlibclang: %s\n", CLREWRITE_VERSION, clang ? clang : "not available");
    return STATUS_DONE;
}
