// Puts a fast loop before the user's, which stays as the fallback. Both move the user's own
// variables, so the user's loop can take over after any iteration.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"

#include "passes/loops/sites.h"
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

// Whether a check such as `i == 0` sets the first iterations apart.
static bool has_head(const Trace *trace)
{
    FOR_EACH (const Limit, limit, trace->limits) {
        if (limit->step < 0)
            return true;
    }
    return false;
}

// Those run as they are, for long enough to keep aligned streams on whole cache sectors.
static void add_head(WideLoop *loop)
{
    FastPath *path = loop->path;
    Pace pace = loop_pace(path->plan, loop->step_bytes);
    const Node *condition = loop->node->kids[LOOP_CONDITION];
    const char *i = loop->iteration;
    add_body(loop,
             arena_printf(path->arena, "CLRW_ROLLED for (int %s = 0; %s < %d && (%s); %s++%s)", i,
                          i, MAX(2 * pace.aligned, HEAD_LIMIT), spell(&path->speller, condition), i,
                          spell_step(loop)),
             0, NULL);
}

// A fast loop behind a test finishes its own last iterations: were the original to take them, its
// start would be unknown, and short loops would compile to slower code.
static void add_fast_loop(WideLoop *loop)
{
    FastPath *path = loop->path;
    if (has_head(path->plan->trace))
        add_head(loop);
    if (loop->stage)
        add_staged(loop);
    if (path->plan->shape == SHAPE_LOOP)
        add_counted(loop);
    else
        add_search(loop);
    if (path->plan->shape == SHAPE_LOOP &&
        count_is_complete(path, loop_pace(path->plan, loop->step_bytes))) {
        g_hash_table_remove_all(path->speller.replaced); // the last test is outside the windows
        add_condition(loop);
    } else if (loop->tests->len || loop->macro_tests->len) { // Mesa aborts on this hint before `do`
        lines_add_code(&loop->lines, 0,
                       arena_printf(path->arena, "%s%s",
                                    loop->node->kind == NODE_DO ? "" : "CLRW_ROLLED ",
                                    spell_rest(loop)));
    }
}

static Guarded guarded_loop(WideLoop *loop, const Node *statement)
{
    FastPath *path = loop->path;
    int step = loop_pace(path->plan, loop->step_bytes).step;
    return (Guarded){
        .first = statement, .guard = path->guard, .comment = fast_path_comment(path, step)};
}

static void edit_in_place(WideLoop *loop)
{
    FastPath *path = loop->path;
    loop->macro_tests = path->guard.tests;
    add_fast_loop(loop);
    Guarded guarded = guarded_loop(loop, loop->node);
    guarded.guard.run_tests = loop->tests;
    guarded.setup = loop->setup;
    guarded.code = lines_text(&loop->lines);
    guarded.continues = !guard_has_tests(guarded.guard);
    guarded.hoists_init = true;
    guarded.exit_label = loop->exit_label;
    if (fast_path_finish(path))
        path->obstacle = fast_path_add(path->pass, guarded);
}

// The fast path is a copy of a whole statement: a macro that holds the loop's header, or an outer
// loop, whose copy runs if `bound` is large enough.
static void edit_by_copy(WideLoop *loop, const Node *statement, const Node *bound)
{
    FastPath *path = loop->path;
    Speller plain = speller_new(path->pass->unit);
    const Node *init = loop->node->kids[LOOP_INIT];
    loop->macro_tests = arena_list(path->arena);
    add_fast_loop(loop);
    const char *code = lines_text(&loop->lines);
    Lines *lines = &loop->lines;
    *lines = lines_new(statement);
    lines_add(lines, "{");
    lines_add_code(lines, 0, init ? spell(&plain, init) : "");
    lines_add_code(lines, 0, loop->setup);
    if (loop->tests->len)
        add_guarded(loop, "if (", loop->tests, ") {");
    else
        lines_add(lines, "{");
    lines_add_code(lines, 0, code);
    lines_add(lines, loop->tests->len ? "} else" : "}");
    lines_add_code(lines, loop->tests->len > 0, spell_rest(loop));
    if (loop->exit_label)
        lines_add(lines, "%s:;", loop->exit_label);
    lines_add(lines, "}");
    Source *source = statement->span.source;
    const char *inner = layout_indent(source, loop->node->span.begin);
    inner += MIN(strlen(inner), strlen(layout_indent(source, statement->span.begin)));
    g_hash_table_insert(plain.replaced, (void *)loop->node,
                        g_strchug(layout_indent_lines(path->arena, lines_text(lines), inner)));

    Guarded guarded = guarded_loop(loop, statement);
    guarded.code = spell(&plain, statement);
    if (bound && !loop->stage) // which the whole group must reach
        g_ptr_array_add(guarded.guard.run_tests,
                        arena_printf(path->arena, "%s >= %d", spell_operand(&plain, bound),
                                     loop_pace(path->plan, loop->step_bytes).least));
    speller_absorb(&path->speller, &plain);
    if (fast_path_finish(path))
        path->obstacle = fast_path_add(path->pass, guarded);
}

// The same loop for the iterations in which its checks go one way, if that gives a better plan.
static const AccessPlan *plan_within_bounds(Pass *pass, const Node *node, const AccessPlan *plain)
{
    const Trace *trace = trace_loop_within_bounds(plain->arena, node);
    const Node *condition = node->kids[LOOP_CONDITION];
    guint rivals = plain->shape == SHAPE_LOOP ? plain->streams->len : 0;
    if (!trace || (has_head(trace) ? !condition || !node_is_pure(condition) ||
                                         (node_jumps(node->kids[LOOP_BODY]) & ~JUMP_CONTINUE)
                                   : rivals > 0))
        return NULL;
    AccessPlan *plan = find_plan(pass, plain->arena, trace, SHAPE_LOOP, true);
    settle_plan(pass, plan);
    return plan->streams->len > rivals ? plan : NULL;
}

static LoopOutcome declined(const char *reason, const Node *culprit)
{
    return (LoopOutcome){NULL, reason, culprit};
}

const AccessPlan *plan_loop(Pass *pass, Arena *arena, const Node *node, LoopOutcome *refusal)
{
    const char *reason = effects_obstacle(node);
    const Trace *trace = reason ? NULL : trace_loop(arena, node);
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
    AccessPlan *plan = find_plan(pass, arena, trace, is_open ? SHAPE_SEARCH : SHAPE_LOOP, true);
    settle_plan(pass, plan);
    const AccessPlan *bounded = plan_within_bounds(pass, node, plan);
    if (bounded)
        return bounded;
    if (!plan->streams->len && is_open && !plan->reason && !trace->uncounted)
        *refusal = declined("its number of iterations is not known on entry", trace->exit);
    else if (!plan->streams->len)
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
    static const char *const steps[] = {"16", "32", "64", "128", "256", NULL};
    static const char *const wide_steps[] = {"16",  "32",        "64",         "128",
                                             "256", STAGED "64", STAGED "128", NULL};
    Pass *pass = loop->path->pass;
    const AccessPlan *plan = loop->path->plan;
    bool is_search = plan->shape == SHAPE_SEARCH, may_stage = !is_search && loop->path->wide->len;
    loop->step_bytes = is_search ? SEARCH_CHUNK : preferred_step_bytes(plan);
    const char *preferred = arena_printf(pass->unit->arena, "%d", loop->step_bytes);
    if (may_stage && pass_enabled(pass, PASS_STAGE_LOCAL))
        preferred = preferred_stage(loop);
    loop->site = pass_site(pass, plan_pass(plan), loop->node,
                           is_search   ? chunk
                           : may_stage ? wide_steps
                                       : steps,
                           preferred);
    if (g_str_has_prefix(loop->site->choice, STAGED))
        plan_stage(loop, (int)g_ascii_strtoll(loop->site->choice + strlen(STAGED), NULL, 10));
    else
        loop->step_bytes = (int)g_ascii_strtoll(loop->site->choice, NULL, 10);
}

static void edit_loop(WideLoop *loop, const Node *statement, const Node *bound)
{
    choose(loop);
    loop->iteration = loop_fresh_name(loop, "i");
    loop->at = loop_fresh_name(loop, "at");
    if (loop->path->plan->shape == SHAPE_SEARCH)
        loop->exit_label = loop_fresh_name(loop, "exit");
    if (site_is_off(loop->site))
        loop->path->obstacle = "its choice is 'off'";
    else if (statement == loop->node && loop_can_hoist_init(loop->node))
        edit_in_place(loop);
    else
        edit_by_copy(loop, statement, bound);
}

LoopOutcome rewrite_loop(Pass *pass, Node *node, const Node *previous)
{
    g_autoptr(Arena) scratch = arena_new();
    LoopOutcome refusal = {0};
    const AccessPlan *plan = plan_loop(pass, scratch, node, &refusal);
    if (!plan)
        return refusal;
    const Node *bound;
    Node *outer = outermost_with_bound(pass, plan, previous, &bound);
    Node *statement = outer ? outer : exact_statement(node);
    if (!statement)
        return declined("it is part of a macro that is not one whole statement", NULL);

    WideLoop loop = {.path = fast_path_new(pass, plan, &statement, 1),
                     .node = node,
                     .lines = lines_new(node),
                     .tests = arena_list(pass->unit->arena)};
    if (fast_path_finish(loop.path))
        edit_loop(&loop, statement, outer ? bound : NULL);
    if (loop.path->obstacle)
        return declined(loop.path->obstacle, NULL);
    remark_rewritten(pass, node, plan,
                     arena_printf(pass->unit->arena, ", %d bytes a step", loop.step_bytes));
    if (loop.stage)
        keep_stage(&loop);
    return (LoopOutcome){.rewritten = statement};
}
