#include "tool/messages.h"

#include "common/bom.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A generated kernel can be one line of megabytes; this much is shown on each side of the caret.
enum { EXCERPT_REACH = 160 };

#define BOLD "1"
#define GREEN "1;32"

static const struct {
    const char *name, *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "1;31"},
    [SEVERITY_WARNING] = {"warning", "1;35"},
    [SEVERITY_REMARK] = {"remark", "1;34"},
    [SEVERITY_NOTE] = {"note", "1;36"},
};

const char *severity_name(Severity severity)
{
    return severities[severity].name;
}

bool wants_colour(int descriptor)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(descriptor) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void append_coloured(GString *out, const char *colour, const char *text, bool in_colour)
{
    if (in_colour)
        g_string_append_printf(out, "\033[%sm%s\033[0m", colour, text);
    else
        g_string_append(out, text);
}

char *printable(const char *text, gssize length)
{
    char *valid = g_utf8_make_valid(text, length);
    for (char *c = valid; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\t' && *c != '\n')
            *c = ' ';
    return valid;
}

static size_t caret_offset(const Diagnostic *diagnostic)
{
    return MIN(strlen(diagnostic->source_line), MAX(diagnostic->column, 1) - 1);
}

static size_t byte_order_mark_length(const Diagnostic *diagnostic)
{
    size_t length = bom_length(diagnostic->source_line);
    return caret_offset(diagnostic) >= length ? length : 0;
}

unsigned diagnostic_character_column(const Diagnostic *diagnostic)
{
    if (!diagnostic->source_line)
        return diagnostic->column;
    size_t start = byte_order_mark_length(diagnostic);
    g_autofree char *before =
        printable(diagnostic->source_line + start, caret_offset(diagnostic) - start);
    return (unsigned)g_utf8_strlen(before, -1) + 1;
}

static void append_excerpt(GString *out, const Diagnostic *diagnostic, bool in_colour)
{
    const char *line = diagnostic->source_line;
    size_t caret = caret_offset(diagnostic);
    size_t start =
        caret > EXCERPT_REACH ? caret - EXCERPT_REACH : byte_order_mark_length(diagnostic);
    g_autofree char *before = printable(line + start, caret - start);
    g_autofree char *after = printable(line + caret, strnlen(line + caret, EXCERPT_REACH));
    g_string_append_printf(out, "%s%s\n", before, after);
    for (const char *c = before; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        if (character == '\t')
            g_string_append_c(out, '\t');
        else if (!g_unichar_iszerowidth(character))
            g_string_append(out, g_unichar_iswide(character) ? "  " : " ");
    }
    append_coloured(out, GREEN, "^", in_colour);
    g_string_append_c(out, '\n');
}

static char *location(const Diagnostic *diagnostic)
{
    if (!diagnostic->path)
        return g_strdup("clrewrite:");
    if (!diagnostic->line)
        return g_strdup_printf("%s:", diagnostic->path);
    return g_strdup_printf("%s:%u:%u:", diagnostic->path, diagnostic->line, diagnostic->column);
}

void append_diagnostic(GString *out, const Diagnostic *diagnostic, bool in_colour)
{
    g_autofree char *where = location(diagnostic);
    g_autofree char *label = g_strdup_printf(" %s: ", severity_name(diagnostic->severity));
    g_autofree char *message = printable(diagnostic->message, -1);
    append_coloured(out, BOLD, where, in_colour);
    append_coloured(out, severities[diagnostic->severity].colour, label, in_colour);
    g_string_append(out, message);
    if (diagnostic->rule)
        g_string_append_printf(out, " [%s]", diagnostic->rule);
    g_string_append_c(out, '\n');
    if (diagnostic->source_line)
        append_excerpt(out, diagnostic, in_colour);
}

void print_diagnostic(const Diagnostic *diagnostic)
{
    g_autoptr(GString) out = g_string_new(NULL);
    append_diagnostic(out, diagnostic, wants_colour(STDERR_FILENO));
    // One write, so that the messages of a parallel build do not interleave.
    fputs(out->str, stderr);
}

G_GNUC_PRINTF(3, 0)
static void print_message(Severity severity, const char *path, const char *format,
                          va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    print_diagnostic(&(Diagnostic){.severity = severity, .message = message, .path = (char *)path});
}

Status fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(SEVERITY_ERROR, NULL, format, arguments);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

Status fail_at(const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(SEVERITY_ERROR, path, format, arguments);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

void say(Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(severity, NULL, format, arguments);
    va_end(arguments);
}
