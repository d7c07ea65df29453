#include "passes/config/dependencies.h"

#include "passes/config/adjacent_text.h"
#include "passes/config/generated.h"
#include "passes/config/macros.h"

#include <string.h>

typedef struct {
    Unit *unit;
    Dependencies *found;
    GHashTable *seen;         // Decls and Directives
    GHashTable *uses;         // MacroUses, as text
    GHashTable *words;        // every one met, from which ## could build another name
    GHashTable *free_numbers; // their Tokens
    bool pastes;
} Search;

static void follow_text(Search *search, Span span);
static void follow_name(Search *search, MacroUse use);

static const Token *number_token(const Node *node)
{
    Source *source = node->written.source;
    if ((node->kind != NODE_INTEGER && node->kind != NODE_FLOAT) || node->decl ||
        node->starts_in_text || source != source->unit->main)
        return NULL;
    const Token *name = source_code_after(source, node->written.begin);
    // No number takes arguments, and the macros of long headers are slow to read.
    if (token_is(source_code_after(source, name->end), "("))
        return NULL;
    const MacroEvent *macro =
        macro_state(source->unit, name->text, macros_time(source, name->begin));
    return macro && macro_is_number(macro) && macro->is_setting ? name : NULL;
}

bool node_is_free_number(const Node *node)
{
    return number_token(node) != NULL;
}

const char *free_number_name(const Node *number)
{
    return number_token(number)->text;
}

bool word_counts_places(const char *word)
{
    return g_str_equal(word, "__COUNTER__") || g_str_equal(word, "__LINE__");
}

static void add_branch(Search *search, const Directive *branch)
{
    if (branch && branch_may_change(branch) && g_hash_table_add(search->seen, (void *)branch))
        g_ptr_array_add(search->found->branches, (void *)branch);
}

// A struct's layout also depends on each `#pragma pack` before it.
static void follow_packing(Search *search, Span record)
{
    int time = macros_time(record.source, record.end);
    FOR_EACH (const Directive, directive, packing_directives(search->unit)) {
        if (macros_time(directive->span.source, directive->span.begin) >= time)
            break;
        add_branch(search, directive);
        FOR_EACH (const Token, word, directive->words)
            follow_name(search, (MacroUse){word->text, .time = time});
    }
}

static void follow_declaration(Search *search, Decl *decl)
{
    Span span = decl->span;
    if (decl->is_builtin || !span.source || span.source->is_system ||
        !g_hash_table_add(search->seen, decl))
        return;
    const Directive *branch = source_branch_at(span.source, span.begin);
    add_branch(search, branch ? branch : source_includer(span.source));
    if (decl->kind == DECL_VARIABLE && !decl->has_value) // its initialiser may be a huge table
        span.end = MAX(decl->name_span.end, span.begin + 1);
    FOR_EACH (const AdjacentText, adjacent, text_before(span))
        follow_text(search, adjacent->span);
    follow_text(search, decl->kind == DECL_FUNCTION ? span : declarator_span(span));
    if (decl->kind == DECL_TYPE && decl->type->kind == TYPE_RECORD)
        follow_packing(search, span);
}

static bool has_word(const GPtrArray *words, const char *word)
{
    return words && g_ptr_array_find_with_equal_func((GPtrArray *)words, word, g_str_equal, NULL);
}

static bool word_is(const GPtrArray *words, guint index, const char *text)
{
    return index < words->len && g_str_equal(words->pdata[index], text);
}

// Whether a word stands beside ##, or is a whole argument that a macro puts there.
static bool is_pasted(Unit *unit, const GPtrArray *words, guint index, int time, int depth)
{
    enum { DEPTH_LIMIT = 8 };
    if (word_is(words, index - 1, "##") || word_is(words, index + 1, "##"))
        return true;
    if (depth == DEPTH_LIMIT ||
        !(word_is(words, index - 1, "(") || word_is(words, index - 1, ",")) ||
        !(word_is(words, index + 1, ")") || word_is(words, index + 1, ",")))
        return false;
    guint position = 0;
    for (int open = 1; open && index-- > 0;) {
        open += word_is(words, index, ")") - word_is(words, index, "(");
        position += open == 1 && word_is(words, index, ",");
    }
    const MacroEvent *macro =
        index - 1 < words->len ? macro_state(unit, words->pdata[index - 1], time) : NULL;
    for (guint i = 0;
         macro && macro->parameters && position < macro->parameters->len && i < macro->body->len;
         i++)
        if (word_is(macro->body, i, macro->parameters->pdata[position]) &&
            is_pasted(unit, macro->body, i, time, depth + 1))
            return true;
    return false;
}

static bool token_is_pasted(Source *source, const Token *token, int time)
{
    const Span *invocation = source_invocation_at(source, token->begin);
    if (!invocation || invocation->begin == token->begin ||
        !macro_may_change(source->unit, token->text))
        return false;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    FOR_EACH_TOKEN (each,
                    ((Span){source, invocation->begin, source_code_after(source, token->end)->end}))
        if (token_is_code(each))
            g_ptr_array_add(words, (void *)each->text);
    return is_pasted(source->unit, words, words->len - 2, time, 0);
}

static void follow_macro(Search *search, MacroUse use)
{
    Arena *arena = search->unit->arena;
    char *key = g_strdup_printf("%s %d %d %d", use.name, use.time, use.is_free, use.is_pasted);
    if (!g_hash_table_add(search->uses, key))
        return;
    if (definition_may_change(search->unit, use.name, use.time)) {
        MacroUse *kept = ARENA_NEW(arena, MacroUse);
        *kept = use;
        g_ptr_array_add(search->found->macros, kept);
    }
    const MacroEvent *state = macro_state(search->unit, use.name, use.time);
    if (!state)
        return;
    search->pastes |= has_word(state->body, "##");
    FOR_EACH (const char, word, state->body)
        if (!has_word(state->parameters, word))
            follow_name(search, (MacroUse){word, use.time, false,
                                           use.is_pasted || is_pasted(search->unit, state->body,
                                                                      word_index, use.time, 0)});
}

static void follow_name(Search *search, MacroUse use)
{
    static const char *const promises[] = {"restrict", "__restrict", "__restrict__",
                                           "constant", "__constant", NULL};
    if (name_is_generated(use.name))
        return;
    if (macro_events(search->unit, use.name))
        follow_macro(search, use);
    if (!g_hash_table_add(search->words, (void *)use.name))
        return;
    if (word_counts_places(use.name))
        search->found->counter = use.name;
    if (g_strv_contains(promises, use.name) && !macro_state(search->unit, use.name, use.time))
        g_ptr_array_add(search->found->promises, (void *)use.name);
    const GPtrArray *decls = unit_declarations(search->unit, use.name);
    for (guint i = 0; decls && i < decls->len; i++)
        follow_declaration(search, decls->pdata[i]);
}

// A branch that holds nothing but hints and macros' definitions matters only through those macros.
static bool is_code_in_some_configuration(const Token *token)
{
    const Directive *directive = token->directive;
    return directive ? directive->kind == DIRECTIVE_INCLUDE || pragma_opens_block(directive)
                     : token->kind != TOKEN_COMMENT;
}

static void follow_text(Search *search, Span span)
{
    Source *source = span.source;
    const Directive *around = source_branch_at(source, span.begin);
    FOR_EACH_TOKEN (token, span) {
        const Directive *directive = token->directive;
        if (directive && directive->span.begin != token->begin)
            continue;
        if (directive && span_holds(directive->span, span))
            add_branch(search, directive);
        const Directive *branch = source_branch_at(source, token->begin);
        if (branch != around && is_code_in_some_configuration(token))
            add_branch(search, branch);
        if (directive && directive->included && g_hash_table_add(search->seen, directive->included))
            follow_text(search, (Span){directive->included, 0, directive->included->length});
        if (!token_is_code(token) || token->kind == TOKEN_PUNCTUATION)
            continue;
        MacroUse use = {token->text, .time = macros_time(source, token->begin)};
        use.is_pasted = token_is_pasted(source, token, use.time);
        use.is_free = !use.is_pasted && g_hash_table_contains(search->free_numbers, token);
        follow_name(search, use);
    }
}

static bool is_pasted_from(GHashTable *words, char *name, bool is_whole)
{
    for (char *cut = name + 1; *name && *cut; cut++) {
        char next = *cut;
        *cut = '\0';
        bool has_start = g_hash_table_contains(words, name);
        *cut = next;
        if (has_start && is_pasted_from(words, cut, false))
            return true;
    }
    return !is_whole && g_hash_table_contains(words, name);
}

// With ## about, any name that the words met could spell may be in use.
static void follow_pasted(Search *search, int time)
{
    GPtrArray *names = unit_declared_names(search->unit);
    g_ptr_array_extend(names, macro_names(search->unit), NULL, NULL);
    for (guint met = 0; met != g_hash_table_size(search->words);) {
        met = g_hash_table_size(search->words);
        FOR_EACH (const char, name, names) {
            g_autofree char *scratch = g_strdup(name);
            if (is_pasted_from(search->words, scratch, true))
                follow_name(search, (MacroUse){name, .time = time});
        }
    }
}

static const Dependencies *find_dependencies(Span span, Decl *decl)
{
    Unit *unit = span.source->unit;
    Dependencies *found = ARENA_NEW(unit->arena, Dependencies);
    *found = (Dependencies){arena_list(unit->arena), arena_list(unit->arena),
                            arena_list(unit->arena), NULL};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) words = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) free_numbers = g_hash_table_new(NULL, NULL);
    Search search = {unit, found, seen, uses, words, free_numbers, false};
    Node *body = decl && decl->kind == DECL_FUNCTION ? function_body(decl) : NULL;
    FOR_EACH_NODE (node, body)
        if (node_is_free_number(node))
            g_hash_table_add(free_numbers, (void *)number_token(node));
    if (decl)
        follow_declaration(&search, decl);
    else
        follow_text(&search, span);
    if (search.pastes)
        follow_pasted(&search, macros_time(span.source, span.end));
    return found;
}

const Dependencies *declaration_dependencies(Decl *decl)
{
    static const char owner;
    GHashTable *cache = unit_cache(decl->span.source->unit, &owner);
    if (!g_hash_table_contains(cache, decl))
        g_hash_table_insert(cache, decl, (void *)find_dependencies(decl->span, decl));
    return g_hash_table_lookup(cache, decl);
}

const Dependencies *text_dependencies(Span span)
{
    return find_dependencies(span, NULL);
}

bool has_dependencies(const Dependencies *found)
{
    return found->branches->len || found->macros->len;
}
