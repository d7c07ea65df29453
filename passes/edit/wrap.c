#include "passes/edit/wrap.h"

#include <stdbool.h>
#include <string.h>

enum { WIDTH = 120, TAB_WIDTH = 8, SHORTEST_PIECE = 24 };

static size_t columns(const char *text, size_t length)
{
    size_t count = length;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\t' ? TAB_WIDTH - 1 : 0;
    return count;
}

// How bad a break is at this blank, within its brackets.
static int break_cost(const char *blank)
{
    if (blank[-1] == ';' || g_str_has_prefix(blank - 2, "&& ") ||
        g_str_has_prefix(blank - 2, "|| "))
        return 0;
    return blank[-1] == ',' ? 1 : strchr("+-*/%<>=|&^?:", blank[-1]) ? 2 : 3;
}

// The blank to break at among the first `room` bytes; else the first after them; else 0.
static size_t find_break(const char *line, size_t room, bool is_prose)
{
    size_t best = 0;
    int depth = 0, least = G_MAXINT;
    char quote = 0;
    for (size_t i = 0; line[i] && line[i + 1] && (i <= room || !best); i++) {
        char c = line[i];
        if (quote) {
            i += c == '\\';
            quote = c == quote ? 0 : quote;
        } else if (c == ' ' && i >= 2 && line[i + 1] != ' ' && line[i + 1] != '{') {
            int cost = is_prose             ? 0
                       : i < SHORTEST_PIECE ? G_MAXINT
                                            : 4 * depth + break_cost(line + i);
            best = cost <= least ? i : best;
            least = MIN(cost, least);
        } else if (!is_prose) {
            if (g_str_has_prefix(line + i, "//") || g_str_has_prefix(line + i, "/*"))
                break;
            quote = c == '"' || c == '\'' ? c : 0;
            depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        }
    }
    return best;
}

static void wrap_line(GString *text, const char *line)
{
    size_t margin = strspn(line, " \t");
    bool is_prose = g_str_has_prefix(line + margin, "// "), is_directive = line[margin] == '#';
    g_autofree char *indent = g_strdup_printf("%.*s%s", (int)margin, line,
                                              is_prose          ? "// "
                                              : line[0] == '\t' ? "\t"
                                                                : "    ");
    const char *end = is_directive ? " \\\n" : "\n";
    g_string_append_len(text, line, (gssize)margin);
    size_t used = columns(line, margin);
    for (line += margin; used + strnlen(line, WIDTH + 1) > WIDTH;) {
        size_t room = WIDTH - MIN(used + strlen(end) - 1, WIDTH - SHORTEST_PIECE);
        size_t length = find_break(line, room, is_prose);
        if (!length)
            break;
        g_string_append_printf(text, "%.*s%s%s", (int)length, line, end, indent);
        line += length + 1;
        used = columns(indent, strlen(indent));
    }
    g_string_append(text, line);
}

const char *wrap_lines(Arena *arena, const char *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *next = lines; *next;) {
        g_autofree char *line = g_strndup(next, strcspn(next, "\n"));
        wrap_line(text, line);
        next += strlen(line);
        if (*next)
            g_string_append_c(text, *next++);
    }
    return arena_text(arena, text->str, text->len);
}
