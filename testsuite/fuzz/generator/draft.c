#include "testsuite/fuzz/generator/draft.h"

#include <string.h>

bool chance(Draft *draft, int percent)
{
    return between(draft, 1, 100) <= percent;
}

int between(Draft *draft, int low, int high)
{
    return g_rand_int_range(draft->dice, low, high + 1);
}

G_GNUC_PRINTF(2, 0)
static const char *expand(Draft *draft, const char *format, va_list arguments)
{
    g_autofree char *filled = g_strdup_vprintf(format, arguments);
    if (!strpbrk(filled, "`@"))
        return g_string_chunk_insert(draft->strings, filled);
    g_auto(GStrv) parts = g_strsplit(filled, "`", -1);
    g_autoptr(GString) result = g_string_new(NULL);
    for (unsigned i = 0; parts[i]; i++) {
        g_auto(GStrv) choices = g_strsplit(parts[i], "$", -1);
        if (choices[0])
            g_string_append(
                result, choices[i % 2 ? between(draft, 0, (int)g_strv_length(choices) - 1) : 0]);
    }
    g_autofree char *number = g_strdup_printf("%u", draft->number);
    g_string_replace(result, "@", number, 0);
    return g_string_chunk_insert(draft->strings, result->str);
}

// Declares `result` as the expansion of a function's variable arguments.
#define EXPAND(result, draft, format)                                                              \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *(result) = expand(draft, format, arguments);                                       \
    va_end(arguments)

const char *text(Draft *draft, const char *format, ...)
{
    EXPAND(result, draft, format);
    return result;
}

const char *fresh_name(Draft *draft, const char *stem)
{
    return text(draft, "%s%u", stem, draft->names++);
}

static void append_line(GString *code, int depth, const char *content)
{
    g_string_append_printf(code, "%*s%s\n", *content == '#' ? 0 : 4 * depth, "", content);
}

void damaged_line(Draft *draft, const char *right, const char *wrong)
{
    draft->depth -= right[0] == '}';
    append_line(draft->sample->reference, draft->depth, right);
    append_line(draft->sample->input, draft->depth, wrong);
    draft->depth += g_str_has_suffix(right, "{");
}

void line(Draft *draft, const char *format, ...)
{
    EXPAND(content, draft, format);
    damaged_line(draft, content, content);
}

void define(Draft *draft, const char *format, ...)
{
    EXPAND(definition, draft, format);
    if (!strstr(draft->preamble->str, definition))
        g_string_append_printf(draft->preamble, "%s\n", definition);
}

void add_launch(Draft *draft, const char *format, ...)
{
    EXPAND(section, draft, format);
    g_ptr_array_add(draft->sample->launches, g_strdup(section));
}

const char *varying_macro(Draft *draft, const char *usual, const char *other)
{
    const char *name = fresh_name(draft, "M@_");
    switch (between(draft, 0, 3)) {
    case 0:
        g_string_append_printf(draft->sample->macros, " -D%s=%s", name, usual);
        break;
    case 1:
        define(draft, "#ifdef %s_ALT\n#define %s %s\n#else\n#define %s %s\n#endif", name, name,
               other, name, usual);
        g_string_append_printf(draft->sample->other_macros, " -D%s_ALT", name);
        return name;
    default:
        define(draft, "#ifndef %s\n#define %s %s\n#endif", name, name, usual);
    }
    g_string_append_printf(draft->sample->other_macros, " -D%s=%s", name, other);
    if (chance(draft, 80))
        return name;
    define(draft, "#define %s_TOO %s", name, name);
    return text(draft, "%s_TOO", name);
}

const char *tunable_number(Draft *draft, int usual, int other)
{
    const char *number = text(draft, "%d", usual);
    return chance(draft, 12) ? varying_macro(draft, number, text(draft, "%d", other)) : number;
}

const char *known_condition(Draft *draft, bool holds)
{
    if (chance(draft, 40))
        return text(draft, "#if %s %s 1", varying_macro(draft, "1", "2"), holds ? "==" : ">");
    const char *name = fresh_name(draft, "WITH@_");
    bool is_defined = chance(draft, 30);
    g_string_append_printf(is_defined ? draft->sample->macros : draft->sample->other_macros,
                           " -D%s", name);
    // A second build is wanted even if all that sets it apart is an option left out.
    g_string_append(draft->sample->other_macros, " -DOTHER");
    return text(draft, "%s %s",
                holds == is_defined ? "`#ifdef$#if defined`" : "`#ifndef$#if !defined`", name);
}

const char *varying_condition(Draft *draft)
{
    return known_condition(draft, chance(draft, 50));
}
