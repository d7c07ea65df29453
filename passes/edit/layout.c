#include "passes/edit/layout.h"

#include "passes/config/adjacent_text.h"

#include <string.h>

const char *layout_indent(Source *source, unsigned offset)
{
    const char *line = source->text + source_line_start(source, offset);
    return arena_text(source->unit->arena, line, strspn(line, " \t"));
}

const char *layout_level(const Node *node)
{
    while (node->parent)
        node = node->parent;
    Source *source = node->span.source;
    const char *outer = layout_indent(source, node->span.end - 1);
    enum { LOOK_AHEAD = 32 };
    for (int i = 0; i < MIN(node->kid_count, LOOK_AHEAD); i++) {
        const Node *statement = node->kids[i];
        if (!statement || statement->span.source != source)
            continue;
        const char *inner = layout_indent(source, statement->span.begin);
        if (g_str_has_prefix(inner, outer) && inner[strlen(outer)])
            return inner + strlen(outer);
    }
    return "    ";
}

bool layout_starts_line(const Source *source, unsigned offset)
{
    unsigned start = offset;
    while (start && (source->text[start - 1] == ' ' || source->text[start - 1] == '\t'))
        start--;
    if (start == source_text_start(source))
        return true;
    if (!start || !strchr("\r\n", source->text[start - 1]))
        return false;
    // A backslash before the line end joins the lines.
    start -= start > 1 && g_str_has_prefix(source->text + start - 2, "\r\n") ? 2 : 1;
    while (start && source->text[start - 1] == ' ')
        start--;
    return !start || source->text[start - 1] != '\\';
}

bool layout_ends_line(const Source *source, unsigned offset)
{
    const char *rest = source->text + offset;
    return strchr("\r\n", rest[strspn(rest, " \t")]) != NULL;
}

char *layout_indent_lines(Arena *arena, const char *lines, const char *indent)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *line = lines; *line;) {
        size_t length = strcspn(line, "\n");
        if (length && *line != '#')
            g_string_append(text, indent);
        length += line[length] == '\n';
        g_string_append_len(text, line, (gssize)length);
        line += length;
    }
    return arena_text(arena, text->str, text->len);
}

static bool is_loop_pragma(const Directive *directive)
{
    return directive->kind == DIRECTIVE_PRAGMA && !pragma_opens_block(directive);
}

// The start of what comes just before `offset`, if that is a pragma or a macro with no code in it.
static bool hint_before(const Node *statement, const Token *token, unsigned *start)
{
    Source *source = statement->span.source;
    if (token->directive) {
        *start = token->directive->span.begin;
        return is_loop_pragma(token->directive);
    }
    const Span *invocation = source_invocation_at(source, token->begin);
    if (!invocation || macro_opens_block(source->unit, span_next_token(*invocation, NULL)->text))
        return false;
    *start = invocation->begin;
    FOR_EACH_KID (sibling, statement->parent) {
        if (sibling != statement && span_holds(sibling->span, *invocation))
            return false;
    }
    return invocation->begin > statement->parent->span.begin;
}

static bool holds_only_pragmas(Span group)
{
    FOR_EACH_TOKEN (token, group) {
        if (token->kind != TOKEN_COMMENT &&
            !(token->directive &&
              (token->directive->kind <= DIRECTIVE_ENDIF || is_loop_pragma(token->directive))))
            return false;
    }
    return true;
}

// Whether, in some configuration, what comes just before `offset` is a pragma.
static bool may_follow_pragma(Source *source, unsigned offset)
{
    const Token *token = source_token_before(source, offset);
    const Directive *directive = token ? token->directive : NULL;
    if (!directive || directive->kind == DIRECTIVE_PRAGMA)
        return directive && is_loop_pragma(directive);
    if (directive->kind == DIRECTIVE_ENDIF) {
        for (const Directive *end = directive->opening->next; end; end = end->next) {
            const Token *last = source_token_before(source, end->span.begin);
            bool is_empty = last->directive && last->directive->next == end;
            if (!is_empty && may_follow_pragma(source, end->span.begin))
                return true;
        }
    }
    return may_follow_pragma(source,
                             (directive->opening ? directive->opening : directive)->span.begin);
}

bool statement_lead_in(const Node *statement, unsigned *offset)
{
    Source *source = statement->span.source;
    *offset = statement->span.begin;
    if (!node_is_loop(statement))
        return true;
    for (const Token *token; (token = source_token_before(source, *offset));) {
        const Directive *directive = token->directive;
        unsigned start;
        if (directive && directive->kind == DIRECTIVE_ENDIF) {
            start = directive->opening->span.begin;
            if (!holds_only_pragmas((Span){source, start, directive->span.end}))
                break;
        } else if (!hint_before(statement, token, &start)) {
            break;
        }
        *offset = start;
    }
    if (statement->has_hint && *offset == statement->span.begin)
        return false; // _Pragma or an attribute
    return !may_follow_pragma(source, *offset);
}

Lines lines_new(const Node *near)
{
    Arena *arena = near->span.source->unit->arena;
    return (Lines){arena, arena_list(arena), layout_level(near), 0};
}

void lines_add_code(Lines *lines, int extra, const char *code)
{
    g_autoptr(GString) indent = g_string_new(NULL);
    for (int i = 0; i < lines->depth + extra; i++)
        g_string_append(indent, lines->level);
    g_ptr_array_add(lines->lines, layout_indent_lines(lines->arena, code, indent->str));
}

void lines_add(Lines *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) parts = g_strsplit(text, "\n", 0);
    for (char **line = parts; *line; line++) {
        lines->depth -= **line == '}';
        char **last =
            lines->lines->len ? (char **)&lines->lines->pdata[lines->lines->len - 1] : NULL;
        if (last && g_str_has_suffix(*last, "} else") && g_str_has_prefix(*line, "if (") &&
            g_str_has_suffix(*line, "{"))
            *last = arena_printf(lines->arena, "%s %s", *last, *line);
        else
            lines_add_code(lines, 0, *line);
        lines->depth += g_str_has_suffix(*line, "{");
    }
}

const char *lines_text(const Lines *lines)
{
    return arena_join(lines->arena, "\n", lines->lines);
}
