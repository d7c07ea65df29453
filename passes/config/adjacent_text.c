#include "passes/config/adjacent_text.h"

#include "passes/config/macros.h"

#include <string.h>

static bool is_annotation(const char *word)
{
    return g_str_equal(word, "_Pragma") || g_str_has_prefix(word, "__attribute");
}

static bool expands_to_no_code(Unit *unit, const char *name, int time)
{
    enum { CHAIN_LIMIT = 16 };
    for (int i = 0; i < CHAIN_LIMIT && !is_annotation(name); i++) {
        const MacroEvent *macro = macro_state(unit, name, time);
        if (!macro || !macro->is_definition)
            return false;
        if (!macro->body->len)
            return true;
        name = macro->body->pdata[0];
    }
    return is_annotation(name);
}

static void add_text(GPtrArray *texts, Span span, const char *macro)
{
    AdjacentText *adjacent = ARENA_NEW(span.source->unit->arena, AdjacentText);
    *adjacent = (AdjacentText){span, macro};
    g_ptr_array_add(texts, adjacent);
}

// Adds the invocation that holds this token, if it has no code.
static const Span *add_invocation(GPtrArray *texts, Source *source, const Token *token)
{
    const Span *invocation = source_invocation_at(source, token->begin);
    const char *name = invocation ? span_next_token(*invocation, NULL)->text : NULL;
    if (!name || !expands_to_no_code(source->unit, name, macros_time(source, invocation->begin)))
        return NULL;
    add_text(texts, *invocation, name);
    return invocation;
}

static void add_branch(GPtrArray *texts, Source *source, const Token *token)
{
    const Directive *branch = source_branch_at(source, token->begin);
    if (branch && branch_may_change(branch))
        add_text(texts, branch->span, NULL);
}

GPtrArray *text_before(Span span)
{
    Source *source = span.source;
    GPtrArray *texts = arena_list(source->unit->arena);
    bool ends_branch = false;
    for (unsigned i = source_token_index(source, span.begin); i-- > 0;) {
        const Token *token = &g_array_index(source->tokens, Token, i);
        if (token->directive) {
            ends_branch |= token->directive->opening != NULL;
        } else if (token_is_code(token)) {
            const Span *invocation = add_invocation(texts, source, token);
            if (!invocation)
                break;
            i = source_token_index(source, invocation->begin);
        } else if (token->kind != TOKEN_COMMENT) {
            if (ends_branch && !strchr(";{}:", token->text[0]))
                add_branch(texts, source, token);
            ends_branch = false;
        }
    }
    return texts;
}

GPtrArray *text_after(Span statement)
{
    Source *source = statement.source;
    GPtrArray *texts = arena_list(source->unit->arena);
    bool starts_branch = false;
    unsigned passed = statement.end;
    FOR_EACH_TOKEN (token, ((Span){source, statement.end, source->length})) {
        if (token->begin < passed || token->kind == TOKEN_COMMENT)
            continue;
        if (token->directive) {
            starts_branch |= token->directive->opening != NULL;
        } else if (token->is_active) {
            const Span *invocation = add_invocation(texts, source, token);
            if (!invocation)
                break;
            passed = invocation->end;
        } else {
            if (starts_branch && token_is(token, "else"))
                add_branch(texts, source, token);
            starts_branch = false;
        }
    }
    return texts;
}

Span declarator_span(Span declaration)
{
    Source *source = declaration.source;
    // A macro may hold the `;` too, and what follows it is then another declaration.
    const Span *last = source_invocation_at(source, declaration.end - 1);
    declaration.end = last ? last->end : declaration.end;
    int depth = 0;
    FOR_EACH_TOKEN (token, ((Span){source, declaration.end, source->length})) {
        if (!token_is_code(token))
            continue;
        bool is_other =
            last && token->kind == TOKEN_WORD && !is_annotation(token->text) &&
            !expands_to_no_code(source->unit, token->text, macros_time(source, token->begin));
        if (!depth && (is_other || strchr(";,)={", token->text[0]))) {
            declaration.end =
                is_other ? source_code_before(source, token->begin)->end : token->begin;
            break;
        }
        depth += strchr("([", token->text[0]) ? 1 : strchr(")]", token->text[0]) ? -1 : 0;
    }
    return declaration;
}

static bool names_block_pragma(const char *text)
{
    return strstr(text, "FP_CONTRACT") || strstr(text, "STDC ") || strstr(text, "clang fp ") ||
           strstr(text, "float_control");
}

bool pragma_opens_block(const Directive *directive)
{
    return directive->kind == DIRECTIVE_PRAGMA && names_block_pragma(span_text(directive->span));
}

static bool defines_block_pragma(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    return names_block_pragma(macro->text);
}

bool macro_opens_block(Unit *unit, const char *name)
{
    return macro_reaches(unit, name, defines_block_pragma, NULL);
}

// A host that fills an empty macro may put anything there.
static bool may_be_code(const MacroEvent *macro, void *unit)
{
    if (!macro->is_definition)
        return false;
    if (!macro->body->len)
        return macro->is_setting;
    const char *first = macro->body->pdata[0];
    return !is_annotation(first) && !expands_to_no_code(unit, first, INT_MAX);
}

bool macro_is_hint(Unit *unit, const char *name)
{
    const GPtrArray *events = macro_events(unit, name);
    for (guint i = 0; events && i < events->len; i++)
        if (may_be_code(events->pdata[i], unit))
            return false;
    return !macro_opens_block(unit, name);
}
