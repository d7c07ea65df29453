#include "passes/edit/edits.h"

#include "passes/edit/layout.h"
#include "passes/edit/line_numbers.h"
#include "passes/edit/names.h"
#include "passes/edit/wrap.h"

#include <string.h>

// At one offset, what closes a statement comes before what opens the next.
typedef enum { PHASE_CLOSING, PHASE_PLAIN, PHASE_OPENING, PHASE_INDENTING, PHASE_REPLACING } Phase;

typedef struct {
    unsigned begin, end;
    Phase phase;
    int nesting; // within a phase: inner statements close first and open last
    const char *text;
} Edit;

struct Edits {
    Unit *unit;
    GPtrArray *list;
    GHashTable *braced;   // the bare statements that got braces
    GHashTable *names;    // those in use; filled on demand
    GHashTable *suffixes; // stem -> the last number tried
};

Edits *edits_new(Unit *unit)
{
    Edits *edits = ARENA_NEW(unit->arena, Edits);
    *edits = (Edits){unit, arena_list(unit->arena), arena_pointer_map(unit->arena), NULL,
                     arena_string_map(unit->arena)};
    return edits;
}

bool edits_empty(const Edits *edits)
{
    return edits->list->len == 0;
}

// New text as it will be written, but for its line ends.
static const char *finished(Edits *edits, const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, USERS_WORD, "", 0);
    return catalogue_number_names(unit_catalogue(edits->unit), plain->str);
}

static void add(Edits *edits, Edit edit)
{
    Edit *copy = ARENA_NEW(edits->unit->arena, Edit);
    *copy = edit;
    copy->text = finished(edits, edit.text);
    g_ptr_array_add(edits->list, copy);
}

GPtrArray *edits_texts(const Edits *edits)
{
    GPtrArray *texts = arena_list(edits->unit->arena);
    FOR_EACH (const Edit, edit, edits->list)
        g_ptr_array_add(texts, (void *)edit->text);
    return texts;
}

void edits_insert(Edits *edits, unsigned offset, const char *text)
{
    add(edits, (Edit){offset, offset, PHASE_PLAIN, 0, text});
}

void edits_replace(Edits *edits, Span span, const char *text)
{
    add(edits, (Edit){span.begin, span.end, PHASE_REPLACING, 0, text});
}

static const char *statement_indent(const Node *statement)
{
    Source *source = statement->span.source;
    const char *indent = layout_indent(source, statement->span.begin);
    if (layout_starts_line(source, statement->span.begin) || !statement->parent ||
        statement->parent->kind == NODE_BLOCK)
        return indent;
    return arena_printf(source->unit->arena, "%s%s", indent, layout_level(statement));
}

static void open_lines(Edits *edits, unsigned offset, int nesting, const char *lines,
                       const char *indent)
{
    Arena *arena = edits->unit->arena;
    const char *text =
        wrap_lines(arena, layout_indent_lines(arena, finished(edits, lines), indent));
    if (layout_starts_line(edits->unit->main, offset)) {
        offset = source_line_start(edits->unit->main, offset);
        text = arena_printf(arena, "%s\n", text);
    } else {
        text = arena_printf(arena, "\n%s\n%s", text, indent);
    }
    add(edits, (Edit){offset, offset, PHASE_OPENING, nesting, text});
}

// The end of the comments that follow `offset` on its line, if nothing else does.
static unsigned past_comments(Source *source, unsigned offset)
{
    unsigned end = offset;
    FOR_EACH_TOKEN (token, ((Span){source, offset, source->length})) {
        if (layout_ends_line(source, end))
            break;
        if (token->kind != TOKEN_COMMENT)
            return offset;
        end = token->end;
    }
    return end;
}

static void close_lines(Edits *edits, unsigned offset, int nesting, const char *lines,
                        const char *indent)
{
    Arena *arena = edits->unit->arena;
    offset = past_comments(edits->unit->main, offset);
    const char *text = layout_indent_lines(arena, lines, indent);
    text = layout_ends_line(edits->unit->main, offset)
               ? arena_printf(arena, "\n%s", text)
               : arena_printf(arena, "\n%s\n%s", text, indent);
    add(edits, (Edit){offset, offset, PHASE_CLOSING, nesting, text});
}

static unsigned lead_in(const Node *statement)
{
    unsigned offset;
    statement_lead_in(statement, &offset);
    return offset;
}

static void brace_if_bare(Edits *edits, const Node *statement)
{
    if (statement->parent->kind == NODE_BLOCK ||
        !g_hash_table_add(edits->braced, (void *)statement))
        return;
    Source *source = statement->span.source;
    unsigned start = lead_in(statement), header_end = source_code_before(source, start)->end;
    const char *indent = layout_indent(source, statement->parent->span.begin);
    int nesting = 2 * statement->size + 1;
    if (span_has_directive((Span){source, header_end, start})) {
        indent = statement_indent(statement);
        open_lines(edits, start, -nesting, "{", indent);
    } else {
        add(edits, (Edit){header_end, header_end, PHASE_OPENING, -nesting, " {"});
    }
    close_lines(edits, statement->span.end, nesting, "}", indent);
}

void edits_before_statement(Edits *edits, const Node *statement, const char *lines)
{
    brace_if_bare(edits, statement);
    open_lines(edits, lead_in(statement), -2 * statement->size, lines, statement_indent(statement));
}

void edits_after_statement(Edits *edits, const Node *statement, const char *lines)
{
    brace_if_bare(edits, statement);
    close_lines(edits, statement->span.end, 2 * statement->size, lines,
                statement_indent(statement));
}

// Lines that start within a token or a comment stay as they are.
static void indent_code(Edits *edits, Span span, const char *indent)
{
    FOR_EACH_TOKEN (token, span)
        if (!token->directive &&
            (token->begin == span.begin || layout_starts_line(span.source, token->begin)))
            add(edits, (Edit){token->begin, token->begin, PHASE_INDENTING, 0, indent});
}

void edits_enclose(Edits *edits, const Node *first, const Node *last, const char *before,
                   const char *after, int depth)
{
    const char *indent = statement_indent(first);
    Span span = {first->span.source, lead_in(first), last->span.end};
    brace_if_bare(edits, first);
    open_lines(edits, span.begin, -2 * first->size, before, indent);
    for (int i = 0; i < depth; i++)
        indent_code(edits, span, layout_level(first));
    if (*after)
        close_lines(edits, span.end, 2 * last->size, after, indent);
}

void edits_remove_statement(Edits *edits, const Node *statement)
{
    Span span = statement->span;
    if (statement->parent->kind != NODE_BLOCK) {
        edits_replace(edits, span, "{}");
        return;
    }
    if (layout_starts_line(span.source, span.begin) && layout_ends_line(span.source, span.end)) {
        const char *rest = span.source->text + span.end;
        size_t blanks = strspn(rest, " \t");
        span.begin = source_line_start(span.source, span.begin);
        span.end += (unsigned)blanks + (g_str_has_prefix(rest + blanks, "\r\n") ? 2 : 1);
    }
    edits_replace(edits, span, "");
}

static void note_names(Edits *edits, const char *text)
{
    for (const char *name = text; (name = strstr(name, "clrw_"));) {
        size_t length = 0;
        while (g_ascii_isalnum(name[length]) || name[length] == '_')
            length++;
        g_hash_table_add(edits->names, arena_text(edits->unit->arena, name, length));
        name += length;
    }
}

const char *edits_fresh_name(Edits *edits, const char *stem)
{
    Arena *arena = edits->unit->arena;
    if (!edits->names) {
        edits->names = arena_string_map(arena);
        note_names(edits, edits->unit->main->text);
        FOR_EACH (Source, source, edits->unit->includes)
            note_names(edits, source->text);
    }
    char *plain = arena_printf(arena, "clrw_%s", stem), *name = plain;
    int suffix = MAX(GPOINTER_TO_INT(g_hash_table_lookup(edits->suffixes, plain)), 1);
    while (!g_hash_table_add(edits->names, name) || !g_str_equal(finished(edits, name), name))
        name = arena_printf(arena, "%s%d", plain, ++suffix);
    g_hash_table_insert(edits->suffixes, plain, GINT_TO_POINTER(suffix));
    return name;
}

static int compare_edits(const void *left, const void *right)
{
    const Edit *a = *(const Edit *const *)left, *b = *(const Edit *const *)right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->phase != b->phase ? (int)a->phase - (int)b->phase : a->nesting - b->nesting;
}

static bool moves_lines(const Source *source, const Edit *edit)
{
    return strchr(edit->text, '\n') ||
           strcspn(source->text + edit->begin, "\r\n") < edit->end - edit->begin;
}

static bool is_before_line_directive(Source *source, unsigned offset)
{
    const Token *next = span_next_token((Span){source, offset, source->length}, NULL);
    return next && next->directive && next->directive->kind == DIRECTIVE_LINE &&
           !source_branch_at(source, offset);
}

// Puts a #line where code resumes after each edit that moves lines. A skipped #line has no effect,
// so the later branches and ends of the conditionals around the edit need one too.
static void restore_line_numbers(Edits *edits)
{
    Source *source = edits->unit->main;
    g_autoptr(GHashTable) resumptions = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Edit, edit, edits->list) {
        if (!moves_lines(source, edit) || is_before_line_directive(source, edit->end))
            continue;
        g_hash_table_add(resumptions, GUINT_TO_POINTER(edit->end));
        for (Directive *branch = source_branch_at(source, edit->end); branch;
             branch = branch->parent)
            for (const Directive *later = branch->next; later; later = later->next)
                g_hash_table_add(resumptions, GUINT_TO_POINTER(later->span.end));
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, resumptions);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        unsigned offset = GPOINTER_TO_UINT(key);
        add(edits,
            (Edit){offset, offset, PHASE_OPENING, INT_MAX / 2, line_directive(source, offset)});
    }
}

Text *edits_apply(Edits *edits, const Text *text)
{
    Source *source = edits->unit->main;
    if (line_numbers_matter(edits->unit))
        restore_line_numbers(edits);
    g_ptr_array_sort(edits->list, compare_edits); // stable
    Text *result = text_new_version();
    unsigned done = 0;
    FOR_EACH (const Edit, edit, edits->list) {
        if (edit->phase == PHASE_INDENTING && edit->begin < done)
            continue;
        text_append_copy(result, text, done, MAX(edit->begin, done));
        g_autoptr(GString) bytes = g_string_new(edit->text);
        // Lines to follow a statement that is gone with its line end need that end instead.
        if (edit->begin < done && edit->text[0] == '\n')
            g_string_append_c(g_string_erase(bytes, 0, 1), '\n');
        g_string_replace(bytes, "\n", source_line_end_style(source), 0);
        text_append_new(result, bytes->str, text, edit->begin);
        done = MAX(edit->end, done);
    }
    text_append_copy(result, text, done, source->length);
    return result;
}
