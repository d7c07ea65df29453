// merge-events: copies that are waited for one by one share one event and one wait.
//
// It merges the waits of one block (merge_blocks.c), the waits of a loop's iterations, and an array
// of events that is only waited for as a whole. Copies that may depend on each other stay as they
// are, and so does a double buffer. Where independence rests on a macro that a host may change,
// or on a sum that may wrap, the old wait stays behind a test.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/async/merge.h"
#include "passes/async/spacing.h"
#include "passes/async/variants.h"
#include "passes/edit/fast_path.h"
#include "passes/edit/layout.h"

#include <string.h>

void retire_wait(Patch *patch, const Node *statement, const char *event, Guard guard,
                 const char *reset)
{
    patch_remove(patch, statement);
    if (guard_is_empty(guard))
        return;
    const char *wait = arena_printf(patch->arena, "%s\n%s = (event_t)0;%s",
                                    wait_text(patch->arena, event), event, reset);
    patch_before(patch, statement, unless_guard(statement, guard, wait));
}

void redirect_copy(Patch *patch, const Copy *copy, const char *event, bool keeps_declaration)
{
    patch_replace(patch, copy->chain, event);
    if (copy->event) {
        patch_replace(patch, copy->event, event);
        return;
    }
    const Node *declaration = node_statement(copy->call);
    if (keeps_declaration)
        patch_before(patch, declaration,
                     arena_printf(patch->arena, "event_t %s;", copy->holder->name));
    patch_assign_instead(patch, copy->holder, event);
}

bool merge_conclude(Merger *merger, Patch *patch, const Node *site, const char *done)
{
    static const char *const candidates[] = {"merged", NULL};
    Pass *pass = merger->pass;
    const Site *chosen = patch_apply(patch, edits_new(pass->unit))
                             ? pass_site(pass, PASS_MERGE_EVENTS, site, candidates, "merged")
                             : NULL;
    if (chosen && site_is_off(chosen))
        patch_refuse(patch, "it is switched off");
    else if (chosen && pass_trace(pass, chosen))
        patch_before(patch, site, pass_trace(pass, chosen));
    if (patch->obstacle)
        pass_remark(pass, PASS_MERGE_EVENTS, site->span, "not merged: %s", patch->obstacle);
    if (!patch_apply(patch, pass->edits))
        return false;

    pass_remark(pass, PASS_MERGE_EVENTS, site->span, "merged: %s", done);
    return true;
}

// Whether each iteration makes batches of copies one after another, each on an event that it waits
// for before the next, and does nothing else with those events.
static bool waits_for_each_batch(const Rows *rows)
{
    Slot open = {0};
    const Node *block = NULL;
    FOR_EACH (const Node, statement, rows->statements) {
        Copy copy;
        bool continues = open.variable && statement->parent == block;
        if (statement_copy(statement, &copy)) {
            if (open.variable ? !continues || !slots_equal(object_slot(copy.chain), open) ||
                                    !slots_equal(copy_slot(&copy), open)
                              : !node_is_zero(copy.chain) || !copy_slot(&copy).variable)
                return false;
            open = copy_slot(&copy);
            block = statement->parent;
        } else if (statement_is_wait(statement)) {
            if (!continues || !slots_equal(statement_wait_slot(statement), open))
                return false;
            open = (Slot){0};
        } else {
            // What a last `if` guards is listed too.
            bool is_guard = statement->kind == NODE_IF && (node_async_parts(statement) & HAS_WAIT);
            FOR_EACH_NODE (each, is_guard ? statement->kids[0] : (Node *)statement)
                if (each->kind == NODE_VARIABLE && type_holds_events(each->type))
                    return false;
        }
    }
    return !open.variable;
}

// The tests are about the values before the loop, so their result is kept.
static void test_ahead(Patch *patch, const Node *loop, Guard guard, const GPtrArray *tests)
{
    Arena *arena = patch->arena;
    const char *result = edits_fresh_name(patch->pass->edits, "apart");
    const char *test = arena_printf(arena, "const bool %s = %s; // no sum wraps", result,
                                    arena_join(arena, " && ", tests));
    const char *condition = guard_condition(arena, guard);
    patch_before(patch, loop,
                 condition ? arena_printf(arena, "#if %s\n%s\n#endif", condition, test) : test);
    guard_require(guard.run_tests, result);
}

static void patch_loop(Patch *patch, const Rows *rows, Guard guard)
{
    Arena *arena = patch->arena;
    const Node *loop = rows->loop, *first_wait = rows->waits->pdata[0];
    const char *shared = edits_fresh_name(patch->pass->edits, "rows");
    bool is_certain = guard_is_empty(guard) && first_wait->parent == loop->kids[LOOP_BODY] &&
                      rows_surely_run(rows);
    // A wait for no event is undefined.
    const char *flag = is_certain ? NULL : edits_fresh_name(patch->pass->edits, "pending");
    patch_before(patch, loop, arena_printf(arena, "event_t %s = 0;", shared));
    if (flag)
        patch_before(patch, loop, arena_printf(arena, "bool %s = false;", flag));
    FOR_EACH (const Copy, copy, rows->copies)
        redirect_copy(patch, copy, shared, false);
    FOR_EACH (const Node, wait, rows->waits) {
        const Family *family = node_family(wait->kids[0]);
        const Decl *event = statement_wait_slot(wait).variable;
        if (family_mentions(family, event, NULL) == family_mentions(family, event, loop))
            patch_undeclare(patch, event);
        if (flag)
            patch_before(patch, wait, arena_printf(arena, "%s = true;", flag));
        retire_wait(patch, wait, shared, guard,
                    flag ? arena_printf(arena, "\n%s = false;", flag) : "");
    }
    patch_after(patch, loop,
                flag ? guarded_wait_text(loop, flag, shared) : wait_text(arena, shared));
}

static void merge_loop(Merger *merger, const Node *loop)
{
    Rows rows;
    const char *obstacle = rows_parse(loop, NUMBERS_FIXED, &rows);
    if (rows.copies->len == 0 || rows.waits->len == 0)
        return;
    FOR_EACH (const Node, wait, rows.waits) {
        const Decl *event = statement_wait_slot(wait).variable;
        if ((event && g_str_has_prefix(event->name, "clrw_rows")) ||
            g_hash_table_contains(merger->changed, node_family(wait->kids[0])))
            return;
    }
    if (!obstacle && !waits_for_each_batch(&rows))
        obstacle = "its iterations do not each make their copies and then wait for them";
    GPtrArray *tests = arena_list(rows.arena);
    Patch *patch = patch_new(merger->pass);
    // A merge gains too little to be worth a test of the pitch.
    patch_refuse(patch, obstacle ? obstacle : rows_obstacle(&rows, false, tests));
    if (!patch->obstacle) {
        Guard guard = copies_guard(loop, loop, loop, NUMBERS_FIXED);
        patch_refuse(patch, guard.obstacle);
        if (tests->len)
            test_ahead(patch, loop, guard, tests);
        patch_loop(patch, &rows, guard);
    }
    if (merge_conclude(merger, patch, loop,
                       "one wait follows the loop, in place of one in each iteration"))
        FOR_EACH (const Node, wait, rows.waits)
            g_hash_table_add(merger->changed, node_family(wait->kids[0]));
}

// Whether copies only ever fill the array, and each wait lists it from its start. Its first event
// is then live at each wait that lists any, and waiting early for the others is harmless.
static bool is_waited_as_whole(const Family *family, Decl *array)
{
    unsigned own = 0;
    FOR_EACH (const Node, issuer, family->issuers) {
        Copy copy;
        if (!statement_copy(node_statement(issuer), &copy) || !copy.event ||
            !node_is_zero(copy.chain))
            return false;
        own++;
    }
    bool lists_several = false;
    FOR_EACH (const Node, wait, family->waits) {
        const Node *count = node_skip_implicit(wait->kids[0]);
        if (!slots_equal(wait_first_slot(wait), (Slot){array, 0}) || !node_is_pure(count) ||
            wait->parent->kind != NODE_EXPRESSION || node_is_zero(count))
            return false;
        lists_several = count->kind != NODE_INTEGER || count->value > 1;
        if (!lists_several)
            return false;
        own++;
    }
    return lists_several && own == family->mentions->len;
}

static void patch_array_wait(Patch *patch, const Family *family, const Node *wait,
                             const Decl *array)
{
    const Node *count = node_skip_implicit(wait->kids[0]), *statement = wait->parent;
    bool is_positive =
        count->kind == NODE_INTEGER && !count->decl && !span_has_changing_macro(count->span);
    const Node *loop = node_repeater(statement);
    bool is_last = family->waits->len == 1 && (!loop || node_holds(loop, array->definition)) &&
                   !(node_jumps(function_body(family->function)) & JUMP_GOTO);
    Lines lines = lines_new(statement);
    if (!is_positive)
        lines_add(&lines, "if ((int)(%s) > 0) {", patch_spell(patch, count));
    lines_add(&lines, "%s", wait_text(patch->arena, array->name));
    if (!is_last)
        lines_add(&lines, "%s = (event_t)0;", array->name);
    if (!is_positive)
        lines_add(&lines, "}");
    patch_before(patch, statement, lines_text(&lines));
    patch_remove(patch, statement);
}

static void merge_array(Merger *merger, Family *family)
{
    Decl *array = family->variables->len == 1 ? family->variables->pdata[0] : NULL;
    if (!array || !array->definition || array->type->kind != TYPE_ARRAY ||
        !is_waited_as_whole(family, array) || variable_is_measured(array))
        return;
    Patch *patch = patch_new(merger->pass);
    patch_refuse(patch, family_obstacle(family));
    if (!strchr(span_text(array->span), '['))
        patch_refuse(patch, "a typedef declares its array");
    patch_redeclare(patch, array, " = 0");
    FOR_EACH (const Node, issuer, family->issuers) {
        Copy copy;
        copy_parse(issuer, &copy);
        redirect_copy(patch, &copy, array->name, false);
        // As in `events[count++]`.
        const Node *element = node_skip_parens(copy.event);
        if (node_is_pure(copy.event))
            continue;
        // Besides the array, only a subscript has an operand that could have the side effect.
        if (node_variable(node_skip_implicit(element->kids[0])) != array)
            patch_refuse(patch, "its index has a side effect");
        else
            patch_after(patch, node_statement(issuer),
                        arena_printf(patch->arena, "%s;", patch_spell(patch, element->kids[1])));
    }
    FOR_EACH (const Node, wait, family->waits)
        patch_array_wait(patch, family, wait, array);
    if (merge_conclude(merger, patch, array->definition->parent, "one event replaces the array"))
        g_hash_table_add(merger->changed, family);
}

void merge_events(Pass *pass)
{
    Merger merger = {pass, arena_pointer_map(pass->unit->arena)};
    FOR_EACH (Decl, function, unit_async_functions(pass->unit)) {
        FOR_EACH (Family, family, function_families(function))
            merge_array(&merger, family);
        FOR_EACH_NODE (each, function_body(function))
            if (node_is_loop(each) && !loop_is_wrapper(each) && (node_async_parts(each) & HAS_WAIT))
                merge_loop(&merger, each);
        FOR_EACH_NODE (each, function_body(function))
            if (each->kind == NODE_BLOCK && (node_async_parts(each) & HAS_WAIT))
                merge_in_block(&merger, each);
    }
}
