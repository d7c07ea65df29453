// Drops a family's waits, and gives each of its copies one in the copy's own block, as late as
// the copy's memory allows. Whoever reaches the copy then reaches its wait, exactly once.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/footprint.h"
#include "passes/async/repair.h"
#include "passes/async/variants.h"
#include "passes/config/configurable.h"
#include "passes/edit/expression.h"

enum { DISTANCE_LIMIT = 200 }; // statements between a copy and its wait

typedef struct {
    Patch *patch;
    const Family *family;
    GHashTable *kept; // waits that already stand where they should
} Replan;

// How far a wait can be put off.
typedef struct {
    const Node *last;    // the statement that it is to follow
    const Node *blocker; // the one that it must precede, or NULL at the end of the block
    bool overlaps_work;
} Stretch;

void patch_drop_wait(Patch *patch, const Node *wait)
{
    const Node *statement = wait->parent;
    if (statement->kind != NODE_EXPRESSION || !node_is_pure(wait->kids[0]) ||
        !node_is_pure(wait->kids[1])) {
        patch_refuse(patch, "one of its waits does something else too");
    } else if (footprints_conflict(footprint_before(statement), footprint_after(statement),
                                   DISTINCT_ARGUMENTS) &&
               !function_always_runs_alone(node_function(wait))) {
        patch_replace(patch, wait, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
    } else {
        // An `if` that is there only for the wait goes with it.
        const Node *arm = statement->parent->kid_count == 1 && statement->parent->parent
                              ? statement->parent
                              : statement;
        const Node *branch = arm->parent;
        bool is_idle = branch->kind == NODE_IF && !branch->kids[2] &&
                       node_is_pure(branch->kids[0]) && node_is_exact(branch) &&
                       !span_has_preprocessing(branch->span) &&
                       !span_has_changing_code(branch->span);
        patch_remove(patch, is_idle ? branch : statement);
    }
}

static bool handles_family(const Family *family, const Node *statement, const Decl *variable)
{
    if (!(node_async_parts(statement) & HAS_EVENT))
        return false;
    FOR_EACH (const Node, wait, family->waits)
        if (node_holds(statement, wait))
            return true;
    return variable && family_mentions(family, variable, statement) > 0;
}

static bool blocks(const Replan *replan, const Node *copies, const Decl *variable,
                   const Node *previous, const Node *statement)
{
    Span text = {statement->span.source, previous->span.end, statement->span.end};
    if (!node_is_exact(statement) || statement->span.source != previous->span.source ||
        span_has_preprocessing(text) || span_has_changing_code(text) ||
        pass_protected(replan->patch->pass, text) || node_jumps(statement) ||
        handles_family(replan->family, statement, variable))
        return true;
    // Other work-items see what a copy wrote to global memory only after a barrier.
    if (statement_is_barrier(statement) &&
        (barrier_spaces(statement->kids[0]) & SPACE_BIT(SPACE_GLOBAL)))
        return footprint_writes(node_footprint(copies), SPACE_GLOBAL);
    return copies_conflict(copies, node_footprint(statement), ALIASED_ARGUMENTS);
}

static Stretch find_stretch(const Replan *replan, const Node *copies, const Decl *variable,
                            const Node *start)
{
    Stretch stretch = {start, statement_next(start), false};
    const Node *previous = start;
    while (stretch.blocker && stretch.blocker->position - start->position < DISTANCE_LIMIT &&
           !blocks(replan, copies, variable, previous, stretch.blocker)) {
        previous = stretch.blocker;
        // A barrier just before the use was meant to finish the copy.
        if (!statement_is_barrier(previous))
            stretch.last = previous;
        stretch.overlaps_work |= node_is_loop(previous) ||
                                 (node_footprint(previous)->len > 0 && !node_async_parts(previous));
        stretch.blocker = statement_next(previous);
    }
    return stretch;
}

// For a copy in a branch: waits after the branch instead, under a flag, if work can overlap there.
static bool wait_past_branch(Replan *replan, const Node *statement, const char *name)
{
    const Node *outer = statement;
    Stretch stretch = find_stretch(replan, statement, NULL, outer);
    while (!stretch.blocker && outer->parent->parent &&
           (outer->parent->kind == NODE_IF || outer->parent->kind == NODE_BLOCK)) {
        outer = outer->parent;
        if (!node_is_exact(outer) || span_has_preprocessing(outer->span) || node_jumps(outer) ||
            span_has_changing_code(outer->span))
            return false;
        stretch = find_stretch(replan, statement, NULL, outer);
        if (!stretch.overlaps_work)
            continue;
        Patch *patch = replan->patch;
        const char *flag = edits_fresh_name(patch->pass->edits, "pending");
        patch_before(patch, outer,
                     arena_printf(patch->arena, "event_t %s = 0;\nbool %s = false;", name, flag));
        patch_prefix(patch, statement, arena_printf(patch->arena, "%s = ", name));
        patch_after(patch, statement, arena_printf(patch->arena, "%s = true;", flag));
        patch_after(patch, stretch.last, guarded_wait_text(outer, flag, name));
        return true;
    }
    return false;
}

// Zeroes the event that the copy joins, which has been waited for by now.
static void unchain(Patch *patch, const Node *issuer)
{
    FOR_EACH_KID (argument, issuer)
        if (argument->type->kind == TYPE_EVENT && !node_is_zero(argument) &&
            node_skip_implicit(argument)->kind != NODE_CALL) {
            if (!node_is_pure(argument))
                patch_refuse(patch, "the event that it joins is computed with a side effect");
            patch_replace(patch, argument, "0");
        }
}

// A copy inside a macro's statements is waited for at once, in the macro spelled out.
static void wait_within_macro(Patch *patch, const Node *statement, const Node *issuer)
{
    Speller speller = speller_new(patch->pass->unit);
    FOR_EACH_KID (argument, issuer)
        if (argument->type->kind == TYPE_EVENT)
            g_hash_table_insert(speller.replaced, argument, "0");
    const char *name = edits_fresh_name(patch->pass->edits, "event");
    const Node *value = statement->kids[0]->type->kind == TYPE_EVENT ? statement->kids[0] : issuer;
    const char *text = spell(&speller, value);
    if (statement->kind != NODE_EXPRESSION || speller.stuck)
        patch_refuse(patch, "it is part of a macro");
    else
        patch_replace(patch, statement,
                      arena_printf(patch->arena, "{ event_t %s = %s; %s }", name, text,
                                   wait_text(patch->arena, name)));
}

static bool is_own_wait(const Node *statement, const Decl *variable)
{
    return statement && variable && statement_waits_for(statement) == variable;
}

static void give_wait(Replan *replan, const Node *issuer)
{
    Patch *patch = replan->patch;
    Copy copy = {0};
    copy_find_holder(issuer, &copy);
    const Node *statement = node_statement(issuer);
    if (!copy.is_statement) {
        patch_refuse(patch, "the copy is part of a larger expression");
        return;
    }
    if (!node_is_exact(statement)) {
        wait_within_macro(patch, statement, issuer);
        return;
    }
    unchain(patch, issuer);
    bool is_listed = copy.holder && !copy.event && copy.holder->type->kind == TYPE_ARRAY;
    const Decl *variable =
        copy.holder && (is_listed || copy.holder->type->kind == TYPE_EVENT) ? copy.holder : NULL;
    const char *name = variable ? variable->name : edits_fresh_name(patch->pass->edits, "event");
    if (is_listed)
        name = arena_printf(patch->arena, "%s[%d]", name, issuer->position);
    if (!variable && statement->kids[0]->type->kind == TYPE_VOID)
        patch_replace(patch, statement->kids[0], patch_spell(patch, issuer));
    if (copy.is_discarded && wait_past_branch(replan, statement, name))
        return;
    if (!variable && copy.event && node_is_pure(copy.event) && node_is_exact(copy.event))
        patch_replace(patch, copy.event, arena_printf(patch->arena, "event_t %s", name));
    else if (!variable)
        patch_prefix(patch, statement, arena_printf(patch->arena, "event_t %s = ", name));
    Stretch stretch = find_stretch(replan, statement, variable, statement);
    if (is_own_wait(stretch.blocker, variable) &&
        !span_has_preprocessing(
            (Span){statement->span.source, statement->span.end, stretch.blocker->span.end}))
        g_hash_table_add(replan->kept, stretch.blocker->kids[0]);
    else
        patch_after(patch, stretch.last, wait_text(patch->arena, name));
}

// A copy that is another's event argument is waited for with that one.
static bool is_joined_at_once(const Node *issuer)
{
    return issuer->parent->kind == NODE_CALL;
}

// An array of events, once each copy has a variable of its own.
static bool is_left_unused(const Family *family, const Decl *array)
{
    unsigned gone = 0;
    FOR_EACH (const Node, wait, family->waits)
        gone += family_mentions(family, array, wait);
    FOR_EACH (const Node, issuer, family->issuers) {
        Copy copy = {0};
        copy_find_holder(issuer, &copy);
        if (copy.event && node_is_pure(copy.event) && node_is_exact(copy.event))
            gone += family_mentions(family, array, node_statement(issuer));
    }
    return array->type->kind == TYPE_ARRAY && gone == family_mentions(family, array, NULL);
}

Patch *repair_by_replanning(const Repair *repair)
{
    Patch *patch = patch_new(repair->pass);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    Replan replan = {patch, repair->family, kept};
    if (repair->family->escapes || repair->family->issuers->len + repair->family->waits->len == 0)
        patch_refuse(patch, "its event is passed to or from another function");
    patch_depend_on(patch, repair->family);
    FOR_EACH (const Node, issuer, repair->family->issuers) {
        if (is_joined_at_once(issuer))
            unchain(patch, issuer);
        else if (!patch->obstacle)
            give_wait(&replan, issuer);
    }
    FOR_EACH (const Node, wait, repair->family->waits)
        if (!patch->obstacle && !g_hash_table_contains(kept, wait))
            patch_drop_wait(patch, wait);
    FOR_EACH (const Decl, variable, repair->family->variables)
        if (!patch->obstacle && is_left_unused(repair->family, variable))
            patch_undeclare(patch, variable);
    return patch;
}
