// Widens statements whose bytes lie at constant offsets, in loops of constant count or in none. The
// fast path is a copy of them between wide loads and wide stores; the original is the alternative.
#include "passes/edit/lifetimes.h"
#include "passes/loops/cost.h"
#include "passes/loops/shapes.h"
#include "passes/loops/unroll_limit.h"

#include <inttypes.h>

enum { STATEMENT_LIMIT = 256, SIZE_LIMIT = 8000 };

// Whether control can leave or enter other than at its ends. A final `return` can end a run.
static bool has_jump(const Node *statement)
{
    FOR_EACH_NODE (node, (Node *)statement) {
        bool leaves = (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) &&
                      !node_holds(statement, node_jump_target(node));
        if (leaves || node->kind == NODE_GOTO || node->kind == NODE_LABEL ||
            (node->kind == NODE_RETURN && node != statement))
            return true;
    }
    return statement->kind == NODE_CASE;
}

typedef enum { UNFIT = 1, FIT, FIT_AS_LAST } Fitness;

static Fitness find_fitness(Pass *pass, Node *statement)
{
    if (statement->size > SIZE_LIMIT || statement->span.source != pass->unit->main ||
        !node_is_exact(statement) || has_jump(statement) || effects_obstacle(statement) ||
        pass_protected(pass, statement->span) ||
        (statement->parent->kind != NODE_BLOCK && statement_has_unnamed_object(statement)))
        return UNFIT;
    const Trace *trace = trace_statements(pass->unit->arena, &statement, 1);
    return trace->obstacle || trace->uncounted ? UNFIT
           : statement->kind == NODE_RETURN    ? FIT_AS_LAST
                                               : FIT;
}

static Fitness fitness(Pass *pass, Node *statement)
{
    static const char key;
    GHashTable *cache = unit_cache(pass->unit, &key);
    if (!g_hash_table_contains(cache, statement))
        g_hash_table_insert(cache, statement, GINT_TO_POINTER(find_fitness(pass, statement)));
    return (Fitness)GPOINTER_TO_INT(g_hash_table_lookup(cache, statement));
}

// Whether only comments, and a loop's pragmas, lie between two statements.
static bool are_adjacent(const Node *before, const Node *after)
{
    Span gap = {after->span.source, before->span.end, 0};
    if (!statement_lead_in(after, &gap.end))
        return false;
    FOR_EACH_TOKEN (token, gap) {
        if (token->directive || (token->kind != TOKEN_COMMENT && !token_is(token, ";")))
            return false;
    }
    return gap.end == after->span.begin || after->has_hint;
}

static int count_fit(Pass *pass, Node *const *statements, int count)
{
    int size = 0;
    for (int i = 0; i < MIN(count, STATEMENT_LIMIT); i++) {
        size += statements[i]->size;
        Fitness fit = size > SIZE_LIMIT ? UNFIT : fitness(pass, statements[i]);
        if (fit == UNFIT || (i && !are_adjacent(statements[i - 1], statements[i])))
            return i;
        if (fit == FIT_AS_LAST)
            return i + 1;
    }
    return MIN(count, STATEMENT_LIMIT);
}

static int statement_of(Node *const *statements, const Access *access)
{
    int index = 0;
    while (!node_holds(statements[index], access->site))
        index++;
    return index;
}

// How many statements hold the streams that start in the first, and those that start among these.
static int count_needed(const AccessPlan *plan, Node *const *statements)
{
    int needed = 0;
    for (int reach = 1; reach != needed;) {
        reach = MAX(needed, 1);
        FOR_EACH (const Stream, stream, plan->streams) {
            if (statement_of(statements, stream->members->pdata[0]) < reach)
                needed = MAX(
                    needed,
                    statement_of(statements, stream->members->pdata[stream->members->len - 1]) + 1);
        }
        if (!needed)
            break;
    }
    return needed;
}

static void add_loads(FastPath *path, Lines *lines)
{
    FOR_EACH (const Window, window, path->windows) {
        int64_t size = window->stream->span;
        const char *start = spell_start(path, window);
        if (window->stores) { // the statements may change what the address is made of
            lines_add(lines, "%s%s = %s;", window_pointer_type(path, window), window->start, start);
            start = window->start;
        }
        add_words(lines, window, size);
        if (window->loads)
            lines_add(lines,
                      "%s(%s, %" PRId64 ", %s, 0, 0, %" PRId64 ");\nclrw_unpack(%s, %" PRId64
                      ", %s, 0);",
                      load_function(window), window->words, size, start, size, window->bytes, size,
                      window->words);
    }
}

static void add_stores(FastPath *path, Lines *lines)
{
    FOR_EACH (const Window, window, path->windows) {
        int64_t size = window->stream->span;
        if (window->stores)
            lines_add(lines,
                      "clrw_pack(%s, 0, %s, %" PRId64 ");\nclrw_store(%s, %" PRId64
                      ", %s, 0, 0, %" PRId64 ");",
                      window->words, window->bytes, size, window->words, size, window->start, size);
    }
}

// Declarations that outlive the run cannot go inside an `if`, so each access then asks a flag.
static const char *spell_run(FastPath *path, Lines *lines, const Site *site, const GPtrArray *tests,
                             bool is_scoped)
{
    const char *flag =
        tests->len && !is_scoped ? edits_fresh_name(path->pass->edits, "wide") : NULL;
    if (flag)
        lines_add_tests(lines, arena_printf(path->arena, "const bool %s = ", flag), tests, ";");
    else if (tests->len)
        lines_add_tests(lines, "if (", tests, ") {");
    else if (is_scoped)
        lines_add(lines, "{");
    FOR_EACH (const Window, window, path->windows)
        lines_add(lines, "%s %s[%" PRId64 "];", window->type, window->bytes, window->stream->span);
    if (flag)
        lines_add(lines, "if (%s) {", flag);
    if (pass_trace(path->pass, site))
        lines_add(lines, "%s", pass_trace(path->pass, site));
    add_loads(path, lines);
    if (flag)
        lines_add(lines, "}");
    return flag;
}

static GPtrArray *all_tests(FastPath *path)
{
    GPtrArray *tests = arena_list(path->arena);
    g_ptr_array_extend(tests, path->guard.tests, NULL, NULL);
    g_ptr_array_extend(tests, fast_path_value_tests(path), NULL, NULL);
    return tests;
}

static bool needs_flag(Pass *pass, const AccessPlan *plan, Node *const *statements, int count)
{
    return declarations_outlive(statements, count) &&
           all_tests(fast_path_new(pass, plan, statements, count))->len;
}

static const char *edit_run(Pass *pass, const AccessPlan *plan, Node *const *statements, int count)
{
    static const char *const on[] = {"on", NULL};
    FastPath *path = fast_path_new(pass, plan, statements, count);
    if (!fast_path_finish(path))
        return path->obstacle;
    GPtrArray *tests = all_tests(path);
    bool is_scoped = !declarations_outlive(statements, count);
    const Site *site = pass_site(pass, plan_pass(plan), statements[0], on, "on");
    if (site_is_off(site))
        return "its choice is 'off'";

    Lines lines = lines_new(statements[0]);
    const char *flag = spell_run(path, &lines, site, tests, is_scoped);
    replace_accesses(path, NULL, 1, flag);
    for (int i = 0; i < count; i++) {
        if (statements[i]->has_hint)
            g_hash_table_add(path->speller.unrolled, statements[i]);
        lines_add_code(&lines, 0, spell(&path->speller, statements[i]));
    }
    add_stores(path, &lines);
    // A flag cannot choose between a macro and its expansion.
    if (flag && path->guard.tests->len && path->speller.spelled_out)
        return "it is in a macro that -D may change, among declarations that later code uses";
    if (!fast_path_finish(path))
        return path->obstacle;
    edit_alternative(path, statements[0], statements[count - 1], &lines, tests->len && is_scoped);
    remark_widened(pass, statements[0], plan, "");
    return NULL;
}

static AccessPlan *find_streams(Pass *pass, Node *const *statements, int count, bool stores)
{
    const Trace *trace = trace_statements(pass->unit->arena, statements, count);
    // Stores would have to be made between a `return`'s value and its jump.
    return trace->obstacle || trace->uncounted
               ? NULL
               : find_plan(pass, trace, SHAPE_RUN, stores && !trace->exit);
}

// The streams that start in the first statement, over no more statements than they need: the fewer
// there are, the fewer other accesses are in the way.
static AccessPlan *find_run(Pass *pass, Node *const *statements, int *count)
{
    AccessPlan *plan = find_streams(pass, statements, *count, true);
    if (*count > 1 && statements[*count - 1]->kind == NODE_RETURN &&
        !(plan && count_needed(plan, statements) == *count))
        plan = find_streams(pass, statements, --*count, true);
    while (*count > 1 && (!plan || plan->is_too_long))
        plan = find_streams(pass, statements, *count /= 2, true);
    int needed = plan ? MAX(count_needed(plan, statements), 1) : *count;
    return needed < *count ? find_streams(pass, statements, *count = needed, true) : plan;
}

static int64_t most_iterations(const Trace *trace)
{
    int64_t most = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->counts);
    for (void *counter; g_hash_table_iter_next(&iterator, &counter, NULL);)
        most = MAX(most, ((const Atom *)counter)->high + 1);
    return most;
}

// A run's loops are unrolled in full, and cannot have seams: those would hide their indices.
static bool chains_too_long(const Trace *trace)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->counts);
    for (void *counter, *count; g_hash_table_iter_next(&iterator, &counter, &count);) {
        const Node *loop = ((const Count *)count)->loop;
        int iterations = (int)MIN(((const Atom *)counter)->high + 1, G_MAXINT);
        if (!loop->has_hint && unroll_limit(loop, iterations) < iterations)
            return true;
    }
    return false;
}

static bool suits_wide_loop(const AccessPlan *plan)
{
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->span >= LEAST_BYTES)
            return true;
    }
    return false;
}

RunOutcome widen_run(Pass *pass, Node *const *statements, int count)
{
    count = count_fit(pass, statements, count);
    AccessPlan *plan = count ? find_run(pass, statements, &count) : NULL;
    if (!plan)
        return (RunOutcome){0, false};
    if (plan->is_too_long || !plan->streams->len) {
        bool must_unroll = statements[0]->has_hint && loop_indexes_private_array(statements[0]);
        return (RunOutcome){
            0, must_unroll || (!plan->is_too_long && most_iterations(plan->trace) < SHORTEST_RUN)};
    }
    if (chains_too_long(plan->trace)) {
        if (!suits_wide_loop(plan))
            remark_declined(pass, statements[0], SHAPE_RUN,
                            "unrolled, its arithmetic could take a compiler very long", NULL);
        return (RunOutcome){0, !suits_wide_loop(plan)};
    }
    settle_plan(plan);
    if (plan->streams->len && plan_pass(plan) == PASS_WIDEN_STORES &&
        needs_flag(pass, plan, statements, count)) {
        plan = find_streams(pass, statements, count, false);
        plan->reason =
            "its stores need a test, and later code uses the variables declared among them";
        settle_plan(plan);
    }
    const char *obstacle =
        plan->streams->len ? edit_run(pass, plan, statements, count) : plan->reason;
    if (obstacle)
        remark_declined(pass, statements[0], SHAPE_RUN, obstacle,
                        plan->streams->len ? NULL : plan->culprit);
    return (RunOutcome){obstacle ? 0 : count, true};
}
