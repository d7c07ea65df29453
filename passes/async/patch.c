#include "passes/async/patch.h"

#include "passes/analysis/control.h"
#include "passes/async/variants.h"
#include "passes/config/assumptions.h"
#include "passes/edit/expression.h"
#include "passes/edit/layout.h"

#include <string.h>

// All that happens to one statement.
typedef struct {
    const Node *statement;
    GPtrArray *before, *after; // of char *
    GPtrArray *dropped;        // of Node: declarators
    GArray *splices;           // of Splice
    Speller speller;           // has the same replacements, for when they cannot be spliced
    const char *prefix;
    bool is_removed, must_spell;
    bool is_reworded; // it has a splice that `speller` lacks
    const char *condition;
} Step;

typedef struct {
    Span span;
    const char *text;
} Splice;

Patch *patch_new(Pass *pass)
{
    Arena *arena = pass->unit->arena;
    Patch *patch = ARENA_NEW(arena, Patch);
    *patch = (Patch){pass, arena, arena_list(arena), arena_list(arena), NULL};
    return patch;
}

void patch_refuse(Patch *patch, const char *obstacle)
{
    if (!patch->obstacle)
        patch->obstacle = obstacle;
}

const char *wait_text(Arena *arena, const char *event)
{
    return arena_printf(arena, "wait_group_events(1, &%s);", event);
}

const char *guarded_wait_text(const Node *near, const char *condition, const char *event)
{
    Arena *arena = near->span.source->unit->arena;
    return arena_printf(arena, "if (%s)\n%s%s", condition, layout_level(near),
                        wait_text(arena, event));
}

const char *patch_spell(Patch *patch, const Node *node)
{
    Speller speller = speller_new(patch->pass->unit);
    const char *text = spell(&speller, node);
    if (speller.stuck || (speller.spelled_out && !spelling_is_faithful(node->span, text)))
        patch_refuse(patch, "a macro that may change writes it");
    return text;
}

static bool is_placeable(const Node *statement)
{
    return node_is_exact(statement) && statement->parent &&
           !(statement->parent->kind == NODE_FOR && statement->position == LOOP_INIT) &&
           statement->parent->kind != NODE_OTHER;
}

static Step *step_for(Patch *patch, const Node *statement)
{
    for (guint i = patch->steps->len; i-- > 0;)
        if (((Step *)patch->steps->pdata[i])->statement == statement)
            return patch->steps->pdata[i];
    if (statement->span.source != patch->pass->unit->main)
        patch_refuse(patch,
                     "it is in an included file; rewrite that file, or use --inline-includes");
    else if (!is_placeable(statement))
        patch_refuse(patch, "it is part of a macro or of a larger statement");
    Step *step = ARENA_NEW(patch->arena, Step);
    *step = (Step){.statement = statement,
                   .before = arena_list(patch->arena),
                   .after = arena_list(patch->arena),
                   .dropped = arena_list(patch->arena),
                   .splices = arena_array(patch->arena, sizeof(Splice)),
                   .speller = speller_new(patch->pass->unit),
                   .prefix = ""};
    g_ptr_array_add(patch->steps, step);
    return step;
}

void patch_before(Patch *patch, const Node *statement, const char *lines)
{
    unsigned offset;
    g_ptr_array_add(step_for(patch, statement)->before, (void *)lines);
    if (!patch->obstacle && !statement_lead_in(statement, &offset))
        patch_refuse(patch, "new code could come between a loop and its hint");
}

void patch_after(Patch *patch, const Node *statement, const char *lines)
{
    g_ptr_array_add(step_for(patch, statement)->after, (void *)lines);
}

void patch_remove(Patch *patch, const Node *statement)
{
    if (!node_is_exact(statement))
        patch_replace(patch, statement, ";");
    else
        step_for(patch, statement)->is_removed = true;
}

static void splice(Step *step, Span span, const char *text)
{
    g_array_append_val(step->splices, ((Splice){span, text}));
}

void patch_replace(Patch *patch, const Node *node, const char *text)
{
    const Node *statement = node_statement(node);
    while (!node_is_exact(statement) && statement->parent)
        statement = node_statement(statement->parent);
    Step *step = step_for(patch, statement);
    g_hash_table_insert(step->speller.replaced, (void *)node, (void *)text);
    if (node_is_exact(node))
        splice(step, node->span, text);
    else
        step->must_spell = true;
}

void patch_prefix(Patch *patch, const Node *statement, const char *text)
{
    step_for(patch, statement)->prefix = text;
}

Span variable_declarator_tail(const Decl *variable)
{
    const Node *declaration = variable->definition->parent;
    Span tail = {declaration->span.source, variable->name_span.end, declaration->span.end};

    int depth = 0;
    unsigned end = tail.begin;
    FOR_EACH_TOKEN (token, tail) {
        char mark = token->kind == TOKEN_PUNCTUATION ? token->text[0] : ' ';
        if (depth == 0 && (mark == ',' || mark == ';'))
            break;
        depth += (strchr("([{", mark) != NULL) - (strchr(")]}", mark) != NULL);
        end = token->kind == TOKEN_COMMENT ? end : token->end;
    }
    tail.end = end;
    return tail;
}

static bool is_plainly_declared(const Decl *variable)
{
    const Node *declaration = variable->definition->parent;
    return is_placeable(declaration) && !span_has_directive(declaration->span) &&
           !source_invocation_at(declaration->span.source, variable->name_span.begin);
}

static void splice_declaration(Patch *patch, const Decl *variable, Span span, const char *text)
{
    if (!is_plainly_declared(variable))
        patch_refuse(patch, "a macro or a conditional declares its event");
    splice(step_for(patch, variable->definition->parent), span, text);
}

void patch_redeclare(Patch *patch, const Decl *variable, const char *text)
{
    splice_declaration(patch, variable, variable_declarator_tail(variable), text);
}

void patch_assign_instead(Patch *patch, const Decl *variable, const char *target)
{
    Span head = variable->definition->parent->span;
    head.end = variable->name_span.end;
    splice_declaration(patch, variable, head, target);
    step_for(patch, variable->definition->parent)->is_reworded = true;
}

void patch_undeclare(Patch *patch, const Decl *variable)
{
    const Node *declaration = variable->definition->parent;
    if (is_plainly_declared(variable) && !(node_async_parts(declaration) & HAS_COPY) &&
        !pass_protected(patch->pass, declaration->span) && !variable_is_measured(variable))
        g_ptr_array_add(step_for(patch, declaration)->dropped, variable->definition);
}

void patch_depend_on(Patch *patch, const Family *family)
{
    const char *obstacle = family_variants(family, patch->branches);
    if (obstacle)
        patch_refuse(patch, obstacle);
}

// Turns the declarators that were taken out into splices, each with one of its commas.
static void drop_declarators(Step *step)
{
    const Node *declaration = step->statement;
    bool has_kept = false;
    FOR_EACH_KID (define, declaration) {
        if (!g_ptr_array_find(step->dropped, define, NULL)) {
            has_kept = true;
            continue;
        }
        Span span = variable_declarator_tail(define->decl);
        const Node *next = node_next_kid(declaration, define->position);
        if (has_kept)
            span.begin = source_code_before(span.source, define->decl->name_span.begin)->begin;
        else if (next)
            span = (Span){span.source, define->decl->name_span.begin, next->decl->name_span.begin};
        splice(step, span, "");
    }
    step->is_removed |= !has_kept;
    g_ptr_array_set_size(step->dropped, 0);
}

static const char *condition_at(Patch *patch, unsigned offset)
{
    if (patch->branches->len == 0)
        return NULL;
    Assumptions *assumptions = assumptions_new(patch->pass->unit, offset);
    FOR_EACH (const Directive, branch, patch->branches)
        assume_branch(assumptions, branch);
    Guard guard = assumptions_guard(assumptions);
    if (guard.obstacle)
        patch_refuse(patch, guard.obstacle);
    return guard_condition(patch->arena, guard);
}

static int compare_splices(const void *a, const void *b)
{
    return (int)((const Splice *)a)->span.begin - (int)((const Splice *)b)->span.begin;
}

// The statement as it is to be.
static const char *new_text(Patch *patch, Step *step)
{
    Span span = step->statement->span;
    if (step->must_spell) {
        const char *text = spell(&step->speller, step->statement);
        if (step->speller.stuck || !spelling_is_faithful(span, text))
            patch_refuse(patch, "a macro that may change writes it");
        return arena_printf(patch->arena, "%s%s", step->prefix, text);
    }
    g_autoptr(GString) text = g_string_new(step->prefix);
    g_array_sort(step->splices, compare_splices);
    for (guint i = 0; i < step->splices->len; i++) {
        Splice next = g_array_index(step->splices, Splice, i);
        g_string_append(text, span_text((Span){span.source, span.begin, next.span.begin}));
        g_string_append(text, next.text);
        span.begin = next.span.end;
    }
    g_string_replace(g_string_append(text, span_text(span)), "\r", "", 0);
    return arena_printf(patch->arena, "%s", text->str);
}

static bool changes_statement(const Step *step)
{
    return step->is_removed || step->must_spell || step->splices->len > 0 || *step->prefix;
}

static void check_step(Patch *patch, Step *step)
{
    Span span = step->statement->span;
    if (step->dropped->len)
        drop_declarators(step);
    step->condition = condition_at(patch, span.begin);
    if (g_strcmp0(step->condition, condition_at(patch, span.end)) != 0)
        patch_refuse(patch, "the macros of a conditional change within it");
    bool is_protected =
        changes_statement(step)
            ? pass_protected(patch->pass, span)
            : pass_protected(patch->pass, (Span){span.source, span.begin, span.begin}) ||
                  pass_protected(patch->pass, (Span){span.source, span.end, span.end});
    if (is_protected)
        patch_refuse(patch, "it is in a 'clrewrite off' region");
    if (changes_statement(step) && (step->condition || step->must_spell || step->is_removed) &&
        span_has_directive(span))
        patch_refuse(patch, "it holds a directive");
    if (step->must_spell && step->is_reworded)
        patch_refuse(patch, "a macro writes its copy");
    else if (step->must_spell)
        new_text(patch, step);
}

static const char *guarded(Patch *patch, const Step *step, const GPtrArray *parts)
{
    const char *lines = arena_join(patch->arena, "\n", parts);
    return step->condition
               ? arena_printf(patch->arena, "#if %s\n%s\n#endif", step->condition, lines)
               : lines;
}

static void change_statement(Patch *patch, Step *step, Edits *edits)
{
    const Node *statement = step->statement;
    g_assert(statement);
    if (step->condition) {
        edits_before_statement(edits, statement,
                               step->is_removed
                                   ? arena_printf(patch->arena, "#if !(%s)", step->condition)
                                   : arena_printf(patch->arena, "#if %s\n%s\n#else",
                                                  step->condition, new_text(patch, step)));
        edits_after_statement(edits, statement, "#endif");
    } else if (step->is_removed &&
               (statement->parent->kind == NODE_BLOCK || step->after->len == 0)) {
        edits_remove_statement(edits, statement);
    } else if (step->is_removed || step->must_spell) {
        edits_replace(edits, statement->span, step->is_removed ? ";" : new_text(patch, step));
    } else {
        Span start = {statement->span.source, statement->span.begin, statement->span.begin};
        if (*step->prefix)
            edits_replace(edits, start, step->prefix);
        for (guint i = 0; i < step->splices->len; i++)
            edits_replace(edits, g_array_index(step->splices, Splice, i).span,
                          g_array_index(step->splices, Splice, i).text);
    }
}

// Statements that a patch has changed in these edits; another patch must wait for the next round.
static GHashTable *changed_statements(Patch *patch, const Edits *edits)
{
    return unit_cache(patch->pass->unit, edits);
}

bool patch_apply(Patch *patch, Edits *edits)
{
    GHashTable *changed = changed_statements(patch, edits);
    FOR_EACH (Step, step, patch->steps) {
        if (!patch->obstacle)
            check_step(patch, step);
        for (const Node *at = step->statement; at; at = at->parent)
            if ((at != step->statement || changes_statement(step)) &&
                g_hash_table_contains(changed, at))
                return false;
    }
    if (patch->obstacle)
        return false;
    FOR_EACH (Step, step, patch->steps) {
        if (step->before->len)
            edits_before_statement(edits, step->statement, guarded(patch, step, step->before));
        if (changes_statement(step)) {
            change_statement(patch, step, edits);
            g_hash_table_add(changed, (void *)step->statement);
        }
        if (step->after->len)
            edits_after_statement(edits, step->statement, guarded(patch, step, step->after));
    }
    return true;
}
