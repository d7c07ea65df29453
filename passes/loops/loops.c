// Puts a wide loop before a byte loop, which stays as the fallback. Both move the user's own
// variables, so a byte loop can take over after any iteration.
#include "passes/analysis/effects.h"
#include "passes/loops/shapes.h"
#include "passes/loops/stage.h"

#include <string.h>

// The user's loop without its initialisation.
static const char *spell_rest(WideLoop *loop)
{
    Speller plain = speller_new(loop->path->pass->unit);
    if (loop->node->kids[LOOP_INIT])
        g_hash_table_insert(plain.replaced, loop->node->kids[LOOP_INIT], ";");
    const char *text = spell(&plain, loop->node);
    speller_absorb(&loop->path->speller, &plain);
    return text;
}

// What goes before the original loop. One behind a test finishes its own last iterations: were the
// original to take them, its start would be unknown, and short loops would compile to slower code.
static void add_fast_loop(WideLoop *loop)
{
    Lines *lines = &loop->lines;
    GPtrArray *tests = fast_path_value_tests(loop->path);
    int depth = lines->depth;
    if (loop->stage)
        add_staged(loop, tests);
    if (loop->path->plan->shape == SHAPE_LOOP)
        add_counted(loop, tests);
    else
        add_search(loop, tests);
    if (lines->depth > depth) {
        lines_add(lines, "#pragma unroll 1");
        lines_add_code(lines, 0, spell_rest(loop));
        lines_add(lines, "} else");
    }
}

static bool can_hoist_init(const Node *loop)
{
    const Node *init = loop->kids[LOOP_INIT];
    return !init ||
           (loop->starts_in_text && node_is_exact(init) &&
            !source_invocation_at(loop->span.source, loop->span.begin) &&
            !source_invocation_at(loop->span.source, init->span.end - 1) &&
            !span_has_directive((Span){loop->span.source, loop->span.begin, init->span.end}));
}

static bool edit_in_place(WideLoop *loop)
{
    FastPath *path = loop->path;
    Edits *edits = path->pass->edits;
    const Node *init = loop->node->kids[LOOP_INIT];
    loop->lines.depth = 1;
    loop->macro_tests = path->guard.tests;
    add_fast_loop(loop);
    const char *first =
        init ? arena_printf(path->arena, "%s%s\n", loop->lines.level, spell(&path->speller, init))
             : "";
    if (!fast_path_finish(path))
        return false;
    const char *condition = fast_path_condition(path);
    const char *last = loop->exit_label ? arena_printf(path->arena, "#if %s\n%s:;\n#endif\n}",
                                                       condition, loop->exit_label)
                                        : "}";
    edits_around_statements(edits, loop->node, loop->node,
                            arena_printf(path->arena, "{\n%s#if %s\n%s\n#endif", first, condition,
                                         lines_text(&loop->lines)),
                            last);
    if (init)
        edits_replace(edits, init->span, ";");
    return true;
}

// The loop's header is in a macro, so the fast path is a copy of the whole statement.
static bool edit_by_copy(WideLoop *loop, const Node *statement)
{
    FastPath *path = loop->path;
    Speller plain = speller_new(path->pass->unit);
    const Node *init = loop->node->kids[LOOP_INIT];
    lines_add(&loop->lines, "{");
    if (init)
        lines_add_code(&loop->lines, 0, spell(&plain, init));
    loop->macro_tests = arena_list(path->arena);
    add_fast_loop(loop);
    lines_add_code(&loop->lines, 1, spell_rest(loop));
    if (loop->exit_label)
        lines_add(&loop->lines, "%s:;", loop->exit_label);
    lines_add(&loop->lines, "}");
    g_hash_table_insert(plain.replaced, (void *)loop->node, (void *)lines_text(&loop->lines));

    Lines copy = lines_new(statement);
    if (path->guard.tests->len)
        lines_add_tests(&copy, "if (", path->guard.tests, ") {");
    else
        lines_add(&copy, "{");
    lines_add_code(&copy, 0, spell(&plain, statement));
    speller_absorb(&path->speller, &plain);
    if (!fast_path_finish(path))
        return false;
    edit_alternative(path, statement, statement, &copy, path->guard.tests->len > 0);
    return true;
}

static const AccessPlan *plan_within_bounds(Pass *pass, const Node *node)
{
    const Trace *trace = trace_loop_within_bounds(pass->unit->arena, node);
    if (!trace)
        return NULL;
    AccessPlan *plan = find_plan(pass, trace, SHAPE_LOOP, true);
    settle_plan(plan);
    return plan->streams->len ? plan : NULL;
}

static LoopOutcome declined(const char *reason, const Node *culprit)
{
    return (LoopOutcome){NULL, reason, culprit};
}

static const AccessPlan *plan_loop(Pass *pass, const Node *node, LoopOutcome *refusal)
{
    const char *reason = effects_obstacle(node);
    const Trace *trace = reason ? NULL : trace_loop(pass->unit->arena, node);
    const Node *culprit = NULL;
    bool is_open = trace && (trace->exit || !trace->limits->len);
    if (trace && trace->obstacle) {
        reason = "it holds a label, a local type, or other code that cannot be copied or followed";
        culprit = trace->obstacle;
    } else if (is_open && node->kind == NODE_DO) {
        reason = "it is a do-while loop whose count is not known on entry";
    }
    if (reason) {
        *refusal = declined(reason, culprit);
        return NULL;
    }
    AccessPlan *plan = find_plan(pass, trace, is_open ? SHAPE_SEARCH : SHAPE_LOOP, true);
    settle_plan(plan);
    const AccessPlan *bounded =
        is_open || !plan->streams->len ? plan_within_bounds(pass, node) : NULL;
    if (bounded)
        return bounded;
    if (!plan->streams->len)
        *refusal = declined(plan->reason, plan->culprit);
    else if (is_open && !plan->is_padded)
        *refusal = declined("it may stop early, so reading ahead could leave the buffer; "
                            "--assume-padded would allow it",
                            trace->exit);
    else
        return plan;
    return NULL;
}

// The statement around the loop that has text of its own, if it can be copied.
static Node *exact_statement(Node *loop)
{
    Node *statement = loop;
    while (statement->parent && (!node_is_statement(statement) || !node_is_exact(statement)))
        statement = statement->parent;
    FOR_EACH_NODE (node, statement) {
        if (node->kind == NODE_LABEL || (node->kind == NODE_CASE && statement != loop))
            return NULL;
    }
    return statement->parent && statement->kind != NODE_DECLARATION &&
                   statement->span.source == statement->span.source->unit->main
               ? statement
               : NULL;
}

// Records the site, and takes the step and the staging from its choice.
static void choose(WideLoop *loop)
{
    static const char *const chunk[] = {"16", NULL};
    static const char *const steps[] = {"16", "32", "64", "128", STAGED "64", STAGED "128", NULL};
    Pass *pass = loop->path->pass;
    const AccessPlan *plan = loop->path->plan;
    bool is_search = plan->shape == SHAPE_SEARCH;
    loop->step_bytes = is_search ? SEARCH_CHUNK : preferred_step_bytes(plan);
    const char *preferred = arena_printf(pass->unit->arena, "%d", loop->step_bytes);
    if (!is_search && pass_enabled(pass, PASS_STAGE_LOCAL))
        preferred = preferred_stage(loop);
    loop->site = pass_site(pass, plan_pass(plan), loop->node, is_search ? chunk : steps, preferred);
    if (g_str_has_prefix(loop->site->choice, STAGED))
        plan_stage(loop, (int)g_ascii_strtoll(loop->site->choice + strlen(STAGED), NULL, 10));
    else
        loop->step_bytes = (int)g_ascii_strtoll(loop->site->choice, NULL, 10);
}

LoopOutcome widen_loop(Pass *pass, Node *node)
{
    LoopOutcome refusal = {0};
    const AccessPlan *plan = plan_loop(pass, node, &refusal);
    if (!plan)
        return refusal;
    Node *statement = exact_statement(node);
    if (!statement)
        return declined("it is part of a macro that is not one whole statement", NULL);
    WideLoop loop = {
        .path = fast_path_new(pass, plan, &statement, 1), .node = node, .lines = lines_new(node)};
    if (fast_path_finish(loop.path)) {
        choose(&loop);
        loop.iteration = loop_fresh_name(&loop, "iteration");
        loop.exit_label = plan->shape == SHAPE_SEARCH ? loop_fresh_name(&loop, "exit") : NULL;
        if (site_is_off(loop.site))
            loop.path->obstacle = "its choice is 'off'";
        else if (statement == node && can_hoist_init(node) ? edit_in_place(&loop)
                                                           : edit_by_copy(&loop, statement))
            remark_widened(pass, node, plan,
                           arena_printf(pass->unit->arena, ", %d bytes a step", loop.step_bytes));
    }
    if (loop.path->obstacle)
        return declined(loop.path->obstacle, NULL);
    if (loop.stage)
        keep_stage(&loop);
    return (LoopOutcome){.rewritten = statement};
}
