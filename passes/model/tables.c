// Texts, line numbers and hashes, for the tables of a model.
#include "passes/model/lowering.h"

#include <string.h>

guint32 tables_text(Tables *tables, const char *text)
{
    GArray *pool = tables->tables[TABLE_TEXT];
    gpointer offset = NULL;
    if (!g_hash_table_lookup_extended(tables->texts, text, NULL, &offset)) {
        offset = GUINT_TO_POINTER(pool->len);
        g_hash_table_insert(tables->texts, arena_text(tables->unit->arena, text, strlen(text)),
                            offset);
        g_array_append_vals(pool, text, (guint)strlen(text) + 1);
    }
    return GPOINTER_TO_UINT(offset);
}

guint32 tables_line(Tables *tables, Span span)
{
    const Source *source = span.source;
    if (!source)
        return 0;
    GArray *starts = g_hash_table_lookup(tables->line_starts, source);
    if (!starts) {
        starts = arena_array(tables->unit->arena, sizeof(Span));
        g_hash_table_insert(tables->line_starts, (void *)source, starts);
        for (unsigned at = 0; at < source->length; at++)
            if (source->text[at] == '\n' ||
                (source->text[at] == '\r' &&
                 (at + 1 == source->length || source->text[at + 1] != '\n')))
                g_array_append_val(starts, ((Span){NULL, at, at}));
    }
    return spans_index(starts, span.begin) + 1;
}

guint64 hash_number(guint64 hash, guint64 number)
{
    hash = (hash ^ number) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 29;
}

guint64 hash_text(guint64 hash, const char *text)
{
    for (; text && *text; text++)
        hash = hash_number(hash, (guchar)*text);
    return hash_number(hash, 0);
}

bool mentions_generated_name(Span span)
{
    if (!span.source)
        return false;
    FOR_EACH_TOKEN (token, span)
        if (token->kind == TOKEN_WORD &&
            (g_ascii_strncasecmp(token->text, "clrw_", strlen("clrw_")) == 0 ||
             g_str_has_prefix(token->text, "CLREWRITE_")))
            return true;
    return false;
}

bool lies_in_generated_branch(const Directive *branch)
{
    for (; branch; branch = branch->parent)
        if (mentions_generated_name(branch->opening->span))
            return true;
    return false;
}
