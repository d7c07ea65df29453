// Puts a wide loop before a byte loop. Both move the user's own variables, so the original, which
// stays as it was, finishes the last few turns, or makes all of them if a test fails.
#include "passes/analysis/effects.h"
#include "passes/bytes/addresses.h"
#include "passes/bytes/cost.h"
#include "passes/bytes/shapes.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CHUNK = 16 };

typedef struct {
    FastPath *path;
    const Node *node;
    const Site *site;
    Lines lines;
    const char *turn;
    const char *exit_label; // of a search
} WideLoop;

static const char *fresh(const WideLoop *loop, const char *stem)
{
    return edits_fresh_name(loop->path->pass->edits, stem);
}

static void add_trace(WideLoop *loop)
{
    const char *trace = pass_trace(loop->path->pass, loop->site);
    if (trace)
        lines_add(&loop->lines, "%s", trace);
}

static bool is_limit(const WideLoop *loop, const Node *test)
{
    FOR_EACH (const Limit, limit, loop->path->plan->trace->limits) {
        if (limit->test == test)
            return true;
    }
    return false;
}

// What a turn still has to run of the condition, as expressions: the count stands in for limits.
static void add_condition(WideLoop *loop)
{
    FastPath *path = loop->path;
    FOR_EACH (const Node, test, condition_tests(path->arena, loop->node->kids[LOOP_CONDITION])) {
        if (!is_limit(loop, test))
            lines_add(&loop->lines, "if (!(%s))\n%sgoto %s;", spell(&path->speller, test),
                      loop->lines.level, loop->exit_label);
        else if (!node_is_pure(test))
            lines_add(&loop->lines, "(void)(%s);", spell(&path->speller, test));
    }
}

// The user's loop for `turns` turns, or fewer if `bound` is given.
static void add_turns(WideLoop *loop, int turns, const char *bound)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const Node *node = loop->node, *body = node->kids[LOOP_BODY];
    const Node *step = node->kids[node->kind == NODE_DO ? LOOP_CONDITION : LOOP_STEP];
    const char *also = "";
    if (step && !node_is_pure(step))
        also = arena_printf(path->arena, node->kind == NODE_DO ? ", (void)(%s)" : ", %s",
                            spell(&path->speller, step));
    lines_add(lines, "#pragma unroll\nfor (int %s = 0; %s < %d; %s++%s) {", loop->turn, loop->turn,
              turns, loop->turn, also);
    if (bound)
        lines_add(lines, "if (%s == %s)\n%sbreak;", loop->turn, bound, lines->level);
    if (node->kind != NODE_DO)
        add_condition(loop);
    lines_add_code(lines, 0, spell_contents(&path->speller, body));
    lines_add(lines, "}");
}

// The bytes that a window covers in this many turns.
static int64_t window_size(const Window *window, int turns)
{
    return window->stream->span + ABS(window->stream->stride) * (turns - 1);
}

static void add_granule(WideLoop *loop, Pace pace, const char *granule)
{
    FastPath *path = loop->path;
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    FOR_EACH (const Window, window, path->windows) {
        int64_t stride = window->stream->stride, size = window_size(window, pace.granule);
        const char *at = spell_scaled(path->arena, MAX(-stride, 0) * (pace.step - pace.granule),
                                      stride, granule);
        g_ptr_array_add(places, (void *)at);
        lines_add(&loop->lines, "%s %s[%" PRId64 "];", window->type, window->bytes, size);
        if (window->loads)
            lines_add(&loop->lines, "clrw_unpack(%s, %" PRId64 ", %s, %s);", window->bytes, size,
                      window->words, at);
    }
    add_turns(loop, pace.granule, NULL);
    FOR_EACH (const Window, window, path->windows) {
        if (window->stores)
            lines_add(&loop->lines, "clrw_pack(%s, %s, %s, %" PRId64 ");", window->words,
                      (const char *)places->pdata[window_index], window->bytes,
                      window_size(window, pace.granule));
    }
}

static void add_transfer(WideLoop *loop, const Window *window, const char *function, Pace pace,
                         const char *done)
{
    FastPath *path = loop->path;
    int64_t stride = window->stream->stride;
    const char *at = spell_scaled(path->arena, 0, stride, done);
    if (stride < 0)
        at =
            spell_scaled(path->arena, 0, -stride,
                         arena_printf(path->arena, "(%s - %s - %d)", path->count, done, pace.step));
    lines_add(&loop->lines, "%s(%s, %" PRId64 ", %s, %s, %s);", function, window->words,
              MAX(window_size(window, pace.step), ABS(stride) * pace.step), window->start,
              spell_length(path, window), at);
}

static void add_counted(WideLoop *loop, GPtrArray *tests)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    Pace pace = loop_pace(path->plan, (int)g_ascii_strtoll(loop->site->choice, NULL, 10));
    const char *done = fresh(loop, "done"), *granule = fresh(loop, "at");
    replace_accesses(path, loop->turn, pace.granule, NULL);

    lines_add(lines, "const int %s = %s%s;", path->count, spell_turns(path),
              pace.granule > 1 ? arena_printf(path->arena, " & -%d", pace.granule) : "");
    g_ptr_array_insert(tests, 0, arena_printf(path->arena, "%s >= %d", path->count, pace.least));
    lines_add_tests(lines, "if (", tests, ") {");
    add_trace(loop);
    FOR_EACH (const Window, window, path->windows)
        lines_add(lines, "%s%s = %s;", window_pointer_type(path, window), window->start,
                  spell_start(path, window, true));
    lines_add(lines, "#pragma unroll 1\nfor (int %s = 0; %s < %s; %s += %d) {", done, done,
              path->count, done, pace.step);
    FOR_EACH (const Window, window, path->windows) {
        add_words(lines, window,
                  MAX(window_size(window, pace.step), ABS(window->stream->stride) * pace.step));
        if (window->loads)
            add_transfer(loop, window, load_function(window), pace, done);
    }
    lines_add(lines, "#pragma unroll\nfor (int %s = 0; %s < %d; %s += %d) {", granule, granule,
              pace.step, granule, pace.granule);
    lines_add(lines, "if (%s >= %s - %s)\n%s%s;", granule, path->count, done, lines->level,
              getenv("X_CONT") ? "continue" : "break");
    add_granule(loop, pace, granule);
    lines_add(lines, "}");
    FOR_EACH (const Window, window, path->windows) {
        if (window->stores)
            add_transfer(loop, window, "clrw_store", pace, done);
    }
    lines_add(lines, "}\n}");
}

// Each round runs to the end of the aligned 16 bytes that a certain read lies in.
static void add_search(WideLoop *loop, GPtrArray *tests)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    int turns = CHUNK;
    FOR_EACH (const Window, window, path->windows)
        turns = MIN(turns, (CHUNK - 1) / (int)window->stream->stride + 1);
    replace_accesses(path, loop->turn, turns, NULL);
    FOR_EACH_NODE (node, loop->node->kids[LOOP_BODY]) {
        if (node->kind == NODE_BREAK && node_jump_target(node) == loop->node)
            g_hash_table_insert(path->speller.replaced, node,
                                arena_printf(path->arena, "goto %s;", loop->exit_label));
    }

    const char *limit = spell_turns(path);
    lines_add(lines, "for (;;) {");
    if (limit)
        lines_add(lines, "int %s = %s;\nif (!%s)\n%sbreak;", path->count, limit, path->count,
                  lines->level);
    else
        lines_add(lines, "int %s = %d;", path->count, turns);
    FOR_EACH (const Window, window, path->windows) {
        lines_add(lines, "%s%s = %s;", window_pointer_type(path, window), window->start,
                  spell_start(path, window, false));
        lines_add(lines, "%s = min(%s, (15 - (int)((size_t)%s & 15)) / %" PRId64 " + 1);",
                  path->count, path->count, window->start, window->stream->stride);
    }
    if (tests->len)
        lines_add_tests(lines, "if (!(", tests,
                        arena_printf(path->arena, "))\n%sbreak;", lines->level));
    add_trace(loop);
    FOR_EACH (const Window, window, path->windows) {
        add_words(lines, window, CHUNK);
        lines_add(lines, "CLRW_PEEK(%s, %s, %s);\n%s %s[16];\nclrw_unpack(%s, 16, %s, 0);",
                  window->words, window->stream->space == SPACE_GLOBAL ? "__global" : "__constant",
                  window->start, window->type, window->bytes, window->bytes, window->words);
    }
    add_turns(loop, turns, path->count);
    lines_add(lines, "}");
}

static void add_fast_loop(WideLoop *loop, const GPtrArray *macro_tests)
{
    GPtrArray *tests = fast_path_value_tests(loop->path);
    // Tested first: under other macros, even the count might not be safe to compute.
    if (macro_tests->len)
        lines_add_tests(&loop->lines, "if (", macro_tests, ") {");
    (loop->path->plan->shape == SHAPE_SEARCH ? add_search : add_counted)(loop, tests);
    if (macro_tests->len)
        lines_add(&loop->lines, "}");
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
    add_fast_loop(loop, path->guard.tests);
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
    if (init) {
        lines_add_code(&loop->lines, 0, spell(&plain, init));
        g_hash_table_insert(plain.replaced, (void *)init, ";");
    }
    add_fast_loop(loop, arena_list(path->arena));
    lines_add_code(&loop->lines, 0, spell(&plain, loop->node));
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
    path->speller.spelled_out = true;
    path->speller.stuck = plain.stuck ? plain.stuck : path->speller.stuck;
    if (!fast_path_finish(path))
        return false;
    edit_alternative(path, statement, statement, &copy, path->guard.tests->len > 0);
    return true;
}

static const Plan *plan_loop(Pass *pass, const Node *node)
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
        remark_declined(pass, node, SHAPE_LOOP, reason, culprit);
        return NULL;
    }
    Plan *plan = find_plan(pass, trace, is_open ? SHAPE_SEARCH : SHAPE_LOOP, true);
    settle_plan(plan);
    if (!plan->streams->len)
        remark_declined(pass, node, SHAPE_LOOP, plan->reason, plan->culprit);
    else if (is_open && !plan->is_padded)
        remark_declined(pass, node, SHAPE_LOOP,
                        "it may stop early, so reading ahead could leave the buffer; "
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

const Node *widen_loop(Pass *pass, Node *node)
{
    static const char *const steps[] = {"16", "32", "64", "128", NULL}, *const chunk[] = {"16",
                                                                                          NULL};
    const Plan *plan = plan_loop(pass, node);
    Node *statement = plan ? exact_statement(node) : NULL;
    if (!statement) {
        if (plan)
            remark_declined(pass, node, SHAPE_LOOP,
                            "it is part of a macro that is not one whole statement", NULL);
        return NULL;
    }
    Arena *arena = pass->unit->arena;
    bool is_search = plan->shape == SHAPE_SEARCH;
    WideLoop loop = {
        .path = fast_path_new(pass, plan, &statement, 1), .node = node, .lines = lines_new(node)};
    if (fast_path_finish(loop.path)) {
        loop.site =
            pass_site(pass, plan_pass(plan), node, is_search ? chunk : steps,
                      is_search ? "16" : arena_printf(arena, "%d", preferred_step_bytes(plan)));
        loop.turn = fresh(&loop, "turn");
        loop.exit_label = is_search ? fresh(&loop, "exit") : NULL;
        if (site_is_off(loop.site))
            loop.path->obstacle = "its choice is 'off'";
        else if (statement == node && can_hoist_init(node) ? edit_in_place(&loop)
                                                           : edit_by_copy(&loop, statement))
            remark_widened(pass, node, plan,
                           arena_printf(arena, ", %s bytes a step", loop.site->choice));
    }
    if (!loop.path->obstacle)
        return statement;
    remark_declined(pass, node, SHAPE_LOOP, loop.path->obstacle, NULL);
    return NULL;
}
