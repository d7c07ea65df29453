// Rewrites statements whose accesses lie at constant offsets, in loops of constant count or in
// none. The fast path is a copy of them between loads and stores; the original is the alternative.
#include "passes/analysis/control.h"
#include "passes/edit/lifetimes.h"
#include "passes/loops/cost.h"
#include "passes/loops/entry_tests.h"
#include "passes/loops/sites.h"
#include "passes/loops/unroll_limit.h"

#include <inttypes.h>

enum { FIRST_LOOK = 16, STATEMENT_LIMIT = 256, LONG_LOOP = 32, SIZE_LIMIT = 8000 };

// Whether control can leave or enter other than at its ends. A final `return` can end a run.
static bool has_jump(const Node *statement)
{
    return statement->kind != NODE_RETURN && node_jumps(statement);
}

typedef enum { UNFIT = 1, FIT, FIT_AS_LAST } Fitness;

static Fitness find_fitness(Pass *pass, Node *statement)
{
    if (statement->size > SIZE_LIMIT || statement->span.source != pass->unit->main ||
        !node_is_exact(statement) || has_jump(statement) || effects_obstacle(statement) ||
        pass_protected(pass, statement->span) || span_has_generated(statement->span) ||
        (statement->parent->kind != NODE_BLOCK && statement_has_unnamed_object(statement)))
        return UNFIT;
    g_autoptr(Arena) scratch = arena_new();
    const Trace *trace = trace_statements(scratch, &statement, 1);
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
    for (int i = 0; i < count; i++) {
        size += statements[i]->size;
        Fitness fit = size > SIZE_LIMIT ? UNFIT : fitness(pass, statements[i]);
        if (fit == UNFIT || (i && !are_adjacent(statements[i - 1], statements[i])))
            return i;
        if (fit == FIT_AS_LAST)
            return i + 1;
    }
    return count;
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
    // The statements may change what the addresses are made of.
    FOR_EACH (const Window, window, path->windows)
        add_start(path, lines, window);
    add_cell_loads(path, lines);
    FOR_EACH (const Window, window, path->wide) {
        int64_t size = window->stream->span;
        add_words(lines, window, size);
        if (window->loads)
            lines_add(lines,
                      "clrw_load_%s(%s, %" PRId64 ", %" PRId64 ", %s, 0, 0, %" PRId64 ");\n"
                      "clrw_unpack(%s, %" PRId64 ", %" PRId64 ", %s, 0);",
                      window_space(window), window->words, size, window->stream->align,
                      window->start, size, window->name, size, MIN(window->stream->align, 4),
                      window->words);
    }
}

static void add_stores(FastPath *path, Lines *lines)
{
    FOR_EACH (const Window, window, path->wide) {
        int64_t size = window->stream->span;
        if (!window->stores)
            continue;
        add_pack(lines, window, size, "0");
        lines_add(lines, "clrw_store(%s, %" PRId64 ", %" PRId64 ", %s, 0, 0, %" PRId64 ");",
                  window->words, size, window->stream->align, window->start, size);
    }
    add_cell_stores(path, lines);
}

// Declarations that outlive the run cannot go inside an `if`, so each access then asks a flag.
static const char *add_opening(FastPath *path, Lines *lines, const Site *site, bool is_scoped)
{
    const char *test = is_scoped ? NULL : guard_test(path->arena, path->guard);
    const char *flag = test ? edits_fresh_name(path->pass->edits, "wide") : NULL;
    FOR_EACH (const Window, window, path->wide)
        add_elements(lines, window, window->stream->span);
    if (flag)
        lines_add(lines, "const bool %s = %s;\nif (%s) {", flag, test, flag);
    if (pass_trace(path->pass, site))
        lines_add(lines, "%s", pass_trace(path->pass, site));
    add_loads(path, lines);
    if (flag)
        lines_add(lines, "}");
    return flag;
}

static FastPath *tested_path(Pass *pass, const AccessPlan *plan, Node *const *statements, int count)
{
    FastPath *path = fast_path_new(pass, plan, statements, count);
    if (!path->obstacle)
        add_value_tests(path, path->guard.run_tests);
    return path;
}

static bool needs_flag(Pass *pass, const AccessPlan *plan, Node *const *statements, int count)
{
    if (!declarations_outlive(statements, count))
        return false;
    const FastPath *path = tested_path(pass, plan, statements, count);
    return !path->obstacle && guard_has_tests(path->guard);
}

static const char *edit_run(Pass *pass, const AccessPlan *plan, Node *const *statements, int count)
{
    static const char *const on[] = {"on", NULL};
    FastPath *path = tested_path(pass, plan, statements, count);
    if (!fast_path_finish(path))
        return path->obstacle;
    bool is_scoped = !declarations_outlive(statements, count);
    const Site *site = pass_site(pass, plan_pass(plan), statements[0], on, "on");
    if (site_is_off(site))
        return "its choice is 'off'";

    Lines lines = lines_new(statements[0]);
    bool has_block = is_scoped && !guard_has_tests(path->guard);
    if (has_block)
        lines_add(&lines, "{");
    const char *flag = add_opening(path, &lines, site, is_scoped);
    replace_accesses(path, (Position){.iterations = 1, .flag = flag});
    for (int i = 0; i < count; i++) {
        if (statements[i]->has_hint && path->wide->len)
            g_hash_table_add(path->speller.unrolled, statements[i]);
        lines_add_code(&lines, 0, spell(&path->speller, statements[i]));
    }
    add_stores(path, &lines);
    if (has_block)
        lines_add(&lines, "}");
    // A flag cannot choose between a macro and its expansion.
    if (flag && path->guard.tests->len && path->speller.spelled_out)
        return "it is in a macro that -D may change, among declarations that later code uses";
    if (!fast_path_finish(path))
        return path->obstacle;
    if (flag)
        path->guard.tests = path->guard.run_tests = arena_list(path->arena);
    const char *obstacle = fast_path_add(pass, (Guarded){.first = statements[0],
                                                         .last = statements[count - 1],
                                                         .guard = path->guard,
                                                         .comment = fast_path_comment(path, 0),
                                                         .code = lines_text(&lines)});
    if (!obstacle)
        remark_rewritten(pass, statements[0], plan, "");
    return obstacle;
}

// Where a run is looked for.
typedef struct {
    Pass *pass;
    Arena *arena;
    Node *const *statements;
    int count;
    unsigned end; // of the most statements that were looked at
    bool has_failed;
} Stretch;

static AccessPlan *find_streams(const Stretch *stretch, bool stores)
{
    const Trace *trace = trace_statements(stretch->arena, stretch->statements, stretch->count);
    // Stores would have to be made between a `return`'s value and its jump.
    return trace->obstacle || trace->uncounted
               ? NULL
               : find_plan(stretch->pass, stretch->arena, trace, SHAPE_RUN, stores && !trace->exit);
}

// Whether the neighbours of an access in the first statement go on into the stretch's second half.
static bool may_go_on(const Stretch *stretch, const AccessPlan *plan)
{
    FOR_EACH (const GPtrArray, family, plan->families) {
        const Access *first = family->pdata[0], *last = family->pdata[family->len - 1];
        if (!statement_of(stretch->statements, first) &&
            2 * statement_of(stretch->statements, last) >= stretch->count &&
            ABS(last->address->low - first->address->low) < LONGEST_RUN)
            return true;
    }
    return false;
}

// Looks further ahead only while that may help, so that long functions take linear time.
static AccessPlan *look_ahead(Stretch *stretch)
{
    int available = stretch->count;
    for (int look = FIRST_LOOK;; look *= 2) {
        stretch->count = count_fit(stretch->pass, stretch->statements, MIN(look, available));
        AccessPlan *plan = stretch->count ? find_streams(stretch, true) : NULL;
        if (!plan || stretch->count < look || look == STATEMENT_LIMIT || !may_go_on(stretch, plan))
            return plan;
    }
}

static AccessPlan *shortened(Stretch *stretch, int count)
{
    stretch->count = count;
    return find_streams(stretch, true);
}

// The streams that start in the first statement, over no more statements than they need: the fewer
// there are, the fewer other accesses are in the way.
static AccessPlan *find_run(Stretch *stretch)
{
    Node *const *statements = stretch->statements;
    AccessPlan *plan = look_ahead(stretch);
    stretch->end = stretch->count ? statements[stretch->count - 1]->span.end : 0;
    if (stretch->count > 1 && statements[stretch->count - 1]->kind == NODE_RETURN &&
        !(plan && count_needed(plan, statements) == stretch->count))
        plan = shortened(stretch, stretch->count - 1);
    while (stretch->count > 1 && (!plan || plan->is_too_long)) {
        stretch->has_failed = true;
        plan = shortened(stretch, stretch->count / 2);
    }
    int needed = plan ? MAX(count_needed(plan, statements), 1) : stretch->count;
    return needed < stretch->count ? shortened(stretch, needed) : plan;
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
        if (stream->kind != STREAM_WIDE || stream->span >= LEAST_BYTES)
            return true;
    }
    return false;
}

// Whether a loop of constant count is better off with the steps of a fast loop.
static bool prefers_steps(const AccessPlan *plan, const Node *first)
{
    return node_is_loop(first) && most_iterations(plan->trace) >= LONG_LOOP &&
           !plan_has(plan, STREAM_WIDE) && !loop_indexes_private_array(first);
}

static RunOutcome rewrite_stretch(Stretch *stretch)
{
    Pass *pass = stretch->pass;
    Node *const *statements = stretch->statements;
    AccessPlan *plan = find_run(stretch);
    if (!plan || prefers_steps(plan, statements[0]))
        return (RunOutcome){0, false};
    bool had_failed = stretch->has_failed;
    stretch->has_failed |= plan->streams->len > 0;
    if (plan->is_too_long || !plan->streams->len) {
        // In steps, its private arrays would have to leave the registers.
        bool must_unroll = loop_indexes_private_array(statements[0]) &&
                           (statements[0]->has_hint || !plan->is_too_long);
        return (RunOutcome){
            0, must_unroll || (!plan->is_too_long && most_iterations(plan->trace) < SHORTEST_RUN)};
    }
    if (plan_has(plan, STREAM_WIDE) && chains_too_long(plan->trace)) {
        if (!suits_wide_loop(plan))
            remark_declined(pass, statements[0], SHAPE_RUN,
                            "unrolled, its arithmetic could take a compiler very long", NULL);
        return (RunOutcome){0, !suits_wide_loop(plan)};
    }
    settle_plan(pass, plan);
    if (prefers_steps(plan, statements[0]))
        return (RunOutcome){0, false};
    bool stores = plan_pass(plan) == PASS_WIDEN_STORES || plan_has(plan, STREAM_CELL);
    if (stores && needs_flag(pass, plan, statements, stretch->count)) {
        plan = find_streams(stretch, false);
        plan->reason =
            "its stores need a test, and later code uses the variables declared among them";
        settle_plan(pass, plan);
    }
    const char *obstacle =
        plan->streams->len ? edit_run(pass, plan, statements, stretch->count) : plan->reason;
    if (obstacle)
        remark_declined(pass, statements[0], SHAPE_RUN, obstacle,
                        plan->streams->len ? NULL : plan->culprit);
    else
        stretch->has_failed = had_failed;
    return (RunOutcome){obstacle ? 0 : stretch->count, true};
}

RunOutcome rewrite_run(Pass *pass, Node *const *statements, int count, unsigned *failed_until)
{
    g_autoptr(Arena) scratch = arena_new();
    Stretch stretch = {.pass = pass, .arena = scratch, .statements = statements, .count = count};
    RunOutcome outcome = rewrite_stretch(&stretch);
    if (stretch.has_failed)
        *failed_until = MAX(*failed_until, stretch.end);
    return outcome;
}
