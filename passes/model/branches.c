// Lists the branches of #if, each with a hash of its text, so that two versions can be compared in
// the code that their options skip.
#include "passes/model/lowering.h"

enum { DEFINITION_DEPTH = 3 };

typedef struct {
    Tables *tables;
    GHashTable *macros;  // for each name, a list of the Directives that define it
    GHashTable *uses;    // how often each word occurs in the code that is read
    GHashTable *indices; // of each Directive's MacroBranch, plus 1
} Listing;

static void note_words(Listing *listing, Source *source)
{
    const GArray *tokens = source_tokens(source);
    for (unsigned i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        if (token->kind == TOKEN_WORD && token_is_code(token))
            g_hash_table_insert(
                listing->uses, (void *)token->text,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(listing->uses, token->text)) +
                                 1));
    }
    FOR_EACH (Directive, directive, source_directives(source)) {
        if (directive->kind != DIRECTIVE_DEFINE || directive->words->len == 0)
            continue;
        char *name = (char *)((const Token *)directive->words->pdata[0])->text;
        if (!g_hash_table_contains(listing->macros, name))
            g_hash_table_insert(listing->macros, name, arena_list(source->unit->arena));
        g_ptr_array_add(g_hash_table_lookup(listing->macros, name), directive);
    }
}

static guint64 hash_word(const Listing *listing, guint64 hash, const Token *token, int depth);

static guint64 hash_span(const Listing *listing, guint64 hash, Span span, const char *own,
                         int depth)
{
    FOR_EACH_TOKEN (token, span)
        if (token->kind != TOKEN_COMMENT && !token_is(token, own))
            hash = hash_word(listing, hash, token, depth);
    return hash;
}

// A macro or a function that only skipped code uses is part of that code.
static guint64 hash_word(const Listing *listing, guint64 hash, const Token *token, int depth)
{
    hash = hash_text(hash, token->text);
    guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(listing->uses, token->text));
    if (token->kind != TOKEN_WORD || depth == 0 || uses > 1)
        return hash;
    const GPtrArray *macros = uses ? NULL : g_hash_table_lookup(listing->macros, token->text);
    for (unsigned i = 0; macros && i < macros->len; i++)
        hash =
            hash_span(listing, hash, ((Directive *)macros->pdata[i])->span, token->text, depth - 1);
    const GPtrArray *decls = unit_declarations(listing->tables->unit, token->text);
    const Decl *decl = decls && decls->len ? decls->pdata[0] : NULL;
    return decl && decl->span.source ? hash_span(listing, hash, decl->span, token->text, depth - 1)
                                     : hash;
}

static MacroBranch *branch_of(const Listing *listing, const Directive *directive)
{
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(listing->indices, directive));
    return index ? &g_array_index(listing->tables->tables[TABLE_BRANCHES], MacroBranch, index - 1)
                 : NULL;
}

static const char *function_around(const Unit *unit, Span span)
{
    FOR_EACH (const Decl, function, unit->functions)
        if (span_holds(function->span, span))
            return function->name;
    return "";
}

static void add_branch(Listing *listing, const Directive *directive)
{
    Tables *tables = listing->tables;
    g_autoptr(GString) condition = g_string_new(NULL);
    for (const Directive *each = directive->opening; each != directive->next; each = each->next) {
        g_string_append_printf(condition, "%s#%s", condition->len ? " " : "", each->keyword);
        FOR_EACH (const Token, word, each->words)
            g_string_append_printf(condition, " %s", word->text);
    }
    const MacroBranch *parent = branch_of(listing, directive->parent);
    MacroBranch branch = {
        .condition_hash = hash_text(parent ? parent->condition_hash : 0, condition->str),
        .path = tables_text(tables, directive->span.source->path),
        .line = tables_line(tables, directive->span),
        .condition = tables_text(tables, condition->str),
        .function = tables_text(tables, function_around(tables->unit, directive->span)),
        .parent = GPOINTER_TO_INT(g_hash_table_lookup(listing->indices, directive->parent)) - 1,
        .is_active = directive->is_active,
        .is_generated = lies_in_generated_branch(directive)};
    g_array_append_val(tables->tables[TABLE_BRANCHES], branch);
    g_hash_table_insert(listing->indices, (void *)directive,
                        GUINT_TO_POINTER(tables->tables[TABLE_BRANCHES]->len));
}

static void note_default(MacroBranch *branch, const Directive *condition, const Directive *define)
{
    guint64 value = 0;
    if (define->kind != DIRECTIVE_DEFINE || define->words->len != 2 ||
        !g_str_equal(condition->keyword, "ifndef") || condition->words->len != 1 ||
        !token_is(condition->words->pdata[0], ((const Token *)define->words->pdata[0])->text) ||
        !g_ascii_string_to_unsigned(((const Token *)define->words->pdata[1])->text, 10, 0,
                                    G_MAXINT32, &value, NULL))
        return;
    branch->sets_default = true;
    branch->default_value = (guint32)value;
}

static void list_source(Listing *listing, Source *source)
{
    const Directive *current = NULL;
    const GArray *tokens = source_tokens(source);
    for (unsigned i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        const Directive *directive = token->directive;
        if (directive && directive->kind <= DIRECTIVE_ENDIF) {
            current = directive->next ? directive : directive->parent;
            if (directive->next && token->begin == directive->span.begin)
                add_branch(listing, directive);
            continue;
        }
        MacroBranch *branch = branch_of(listing, current);
        if (branch && current && directive)
            note_default(branch, current, directive);
        // An #error, a #warning or a #pragma computes nothing.
        if (branch && token->kind != TOKEN_COMMENT &&
            (!directive || directive->kind < DIRECTIVE_PRAGMA))
            branch->text_hash = hash_word(listing, branch->text_hash, token,
                                          branch->is_active ? 0 : DEFINITION_DEPTH);
    }
}

void list_macro_branches(Tables *tables)
{
    Unit *unit = tables->unit;
    Listing listing = {tables, arena_string_map(unit->arena), arena_string_map(unit->arena),
                       arena_pointer_map(unit->arena)};
    note_words(&listing, unit->main);
    FOR_EACH (Source, source, unit->includes)
        note_words(&listing, source);
    list_source(&listing, unit->main);
    FOR_EACH (Source, source, unit->includes)
        list_source(&listing, source);
}
