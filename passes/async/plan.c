#include "passes/async/plan.h"

#include "passes/analysis/assumptions.h"
#include "passes/analysis/control.h"
#include "passes/async/variants.h"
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

Plan *plan_new(Pass *pass)
{
    Arena *arena = pass->unit->arena;
    Plan *plan = ARENA_NEW(arena, Plan);
    *plan = (Plan){pass, arena, arena_list(arena), arena_list(arena), 0, NULL};
    return plan;
}

void plan_refuse(Plan *plan, const char *obstacle)
{
    if (!plan->obstacle)
        plan->obstacle = obstacle;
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

const char *plan_spell(Plan *plan, const Node *node)
{
    Speller speller = speller_new(plan->pass->unit);
    const char *text = spell(&speller, node);
    if (speller.stuck || (speller.spelled_out && !spelling_is_faithful(node->span, text)))
        plan_refuse(plan, "a macro that may change writes it");
    return text;
}

static bool is_placeable(const Node *statement)
{
    return node_is_exact(statement) && statement->parent &&
           !(statement->parent->kind == NODE_FOR && statement->position == LOOP_INIT) &&
           statement->parent->kind != NODE_OTHER;
}

static Step *step_for(Plan *plan, const Node *statement)
{
    for (guint i = plan->steps->len; i-- > 0;)
        if (((Step *)plan->steps->pdata[i])->statement == statement)
            return plan->steps->pdata[i];
    if (statement->span.source != plan->pass->unit->main)
        plan_refuse(plan, "it is in an included file; rewrite that file, or use --inline-includes");
    else if (!is_placeable(statement))
        plan_refuse(plan, "it is part of a macro or of a larger statement");
    Step *step = ARENA_NEW(plan->arena, Step);
    *step = (Step){.statement = statement,
                   .before = arena_list(plan->arena),
                   .after = arena_list(plan->arena),
                   .dropped = arena_list(plan->arena),
                   .splices = arena_own(plan->arena, g_array_new(false, false, sizeof(Splice)),
                                        (GDestroyNotify)g_array_unref),
                   .speller = speller_new(plan->pass->unit),
                   .prefix = ""};
    g_ptr_array_add(plan->steps, step);
    return step;
}

void plan_before(Plan *plan, const Node *statement, const char *lines)
{
    unsigned offset;
    g_ptr_array_add(step_for(plan, statement)->before, (void *)lines);
    if (!plan->obstacle && !statement_lead_in(statement, &offset))
        plan_refuse(plan, "new code could come between a loop and its hint");
}

void plan_after(Plan *plan, const Node *statement, const char *lines)
{
    g_ptr_array_add(step_for(plan, statement)->after, (void *)lines);
}

void plan_remove(Plan *plan, const Node *statement)
{
    if (!node_is_exact(statement))
        plan_replace(plan, statement, ";");
    else
        step_for(plan, statement)->is_removed = true;
}

static void splice(Step *step, Span span, const char *text)
{
    g_array_append_val(step->splices, ((Splice){span, text}));
}

void plan_replace(Plan *plan, const Node *node, const char *text)
{
    const Node *statement = node_statement(node);
    while (!node_is_exact(statement) && statement->parent)
        statement = node_statement(statement->parent);
    Step *step = step_for(plan, statement);
    g_hash_table_insert(step->speller.replaced, (void *)node, (void *)text);
    if (node_is_exact(node))
        splice(step, node->span, text);
    else
        step->must_spell = true;
}

void plan_prefix(Plan *plan, const Node *statement, const char *text)
{
    step_for(plan, statement)->prefix = text;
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

static void splice_declaration(Plan *plan, const Decl *variable, Span span, const char *text)
{
    if (!is_plainly_declared(variable))
        plan_refuse(plan, "a macro or a conditional declares its event");
    splice(step_for(plan, variable->definition->parent), span, text);
}

void plan_redeclare(Plan *plan, const Decl *variable, const char *text)
{
    splice_declaration(plan, variable, variable_declarator_tail(variable), text);
}

void plan_assign_instead(Plan *plan, const Decl *variable, const char *target)
{
    Span head = variable->definition->parent->span;
    head.end = variable->name_span.end;
    splice_declaration(plan, variable, head, target);
    step_for(plan, variable->definition->parent)->is_reworded = true;
}

void plan_undeclare(Plan *plan, const Decl *variable)
{
    const Node *declaration = variable->definition->parent;
    if (is_plainly_declared(variable) && !(node_async_parts(declaration) & HAS_COPY) &&
        !pass_protected(plan->pass, declaration->span))
        g_ptr_array_add(step_for(plan, declaration)->dropped, variable->definition);
}

void plan_depend_on(Plan *plan, const Family *family)
{
    const char *obstacle = family_variants(family, plan->branches);
    if (obstacle)
        plan_refuse(plan, obstacle);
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

static const char *condition_at(Plan *plan, unsigned offset)
{
    if (plan->branches->len == 0)
        return NULL;
    Assumptions *assumptions = assumptions_new(plan->pass->unit, offset);
    FOR_EACH (const Directive, branch, plan->branches)
        assume_branch(assumptions, branch);
    Guard guard = assumptions_guard(assumptions);
    if (guard.obstacle)
        plan_refuse(plan, guard.obstacle);
    return guard.condition;
}

static int compare_splices(const void *a, const void *b)
{
    return (int)((const Splice *)a)->span.begin - (int)((const Splice *)b)->span.begin;
}

// The statement as it is to be.
static const char *new_text(Plan *plan, Step *step)
{
    Span span = step->statement->span;
    if (step->must_spell) {
        const char *text = spell(&step->speller, step->statement);
        if (step->speller.stuck || !spelling_is_faithful(span, text))
            plan_refuse(plan, "a macro that may change writes it");
        return arena_printf(plan->arena, "%s%s", step->prefix, text);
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
    return arena_printf(plan->arena, "%s", text->str);
}

static bool changes_statement(const Step *step)
{
    return step->is_removed || step->must_spell || step->splices->len > 0 || *step->prefix;
}

static void check_step(Plan *plan, Step *step)
{
    Span span = step->statement->span;
    if (step->dropped->len)
        drop_declarators(step);
    step->condition = condition_at(plan, span.begin);
    if (g_strcmp0(step->condition, condition_at(plan, span.end)) != 0)
        plan_refuse(plan, "the macros of a conditional change within it");
    bool is_protected =
        changes_statement(step)
            ? pass_protected(plan->pass, span)
            : pass_protected(plan->pass, (Span){span.source, span.begin, span.begin}) ||
                  pass_protected(plan->pass, (Span){span.source, span.end, span.end});
    if (is_protected)
        plan_refuse(plan, "it is in a 'clrewrite off' region");
    if (changes_statement(step) && (step->condition || step->must_spell || step->is_removed) &&
        span_has_directive(span))
        plan_refuse(plan, "it holds a directive");
    if (step->must_spell && step->is_reworded)
        plan_refuse(plan, "a macro writes its copy");
    else if (step->must_spell)
        new_text(plan, step);
}

static const char *guarded(Plan *plan, const Step *step, const GPtrArray *parts)
{
    const char *lines = arena_join(plan->arena, "\n", parts);
    return step->condition ? arena_printf(plan->arena, "#if %s\n%s\n#endif", step->condition, lines)
                           : lines;
}

static void change_statement(Plan *plan, Step *step, Edits *edits)
{
    const Node *statement = step->statement;
    g_assert(statement);
    if (step->condition) {
        edits_before_statement(edits, statement,
                               step->is_removed
                                   ? arena_printf(plan->arena, "#if !(%s)", step->condition)
                                   : arena_printf(plan->arena, "#if %s\n%s\n#else", step->condition,
                                                  new_text(plan, step)));
        edits_after_statement(edits, statement, "#endif");
    } else if (step->is_removed &&
               (statement->parent->kind == NODE_BLOCK || step->after->len == 0)) {
        edits_remove_statement(edits, statement);
    } else if (step->is_removed || step->must_spell) {
        edits_replace(edits, statement->span, step->is_removed ? ";" : new_text(plan, step));
    } else {
        Span start = {statement->span.source, statement->span.begin, statement->span.begin};
        if (*step->prefix)
            edits_replace(edits, start, step->prefix);
        for (guint i = 0; i < step->splices->len; i++)
            edits_replace(edits, g_array_index(step->splices, Splice, i).span,
                          g_array_index(step->splices, Splice, i).text);
    }
}

// Statements that a plan has changed in these edits; another plan must wait for the next round.
static GHashTable *changed_statements(Plan *plan, const Edits *edits)
{
    return unit_cache(plan->pass->unit, edits);
}

bool plan_apply(Plan *plan, Edits *edits)
{
    GHashTable *changed = changed_statements(plan, edits);
    FOR_EACH (Step, step, plan->steps) {
        if (!plan->obstacle)
            check_step(plan, step);
        for (const Node *at = step->statement; at; at = at->parent)
            if ((at != step->statement || changes_statement(step)) &&
                g_hash_table_contains(changed, at))
                return false;
    }
    if (plan->obstacle)
        return false;
    FOR_EACH (Step, step, plan->steps) {
        if (step->before->len)
            edits_before_statement(edits, step->statement, guarded(plan, step, step->before));
        if (changes_statement(step)) {
            change_statement(plan, step, edits);
            g_hash_table_add(changed, (void *)step->statement);
        }
        if (step->after->len)
            edits_after_statement(edits, step->statement, guarded(plan, step, step->after));
    }
    return true;
}
