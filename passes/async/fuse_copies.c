// fuse-copies: a loop of row copies becomes one copy that the whole group shares out.
//
// A GPU has no DMA engine: it spreads each copy over the group, so a short row leaves most
// work-items idle, and the rows follow each other. Here every work-item takes elements from all the
// rows, and a barrier stands in for the wait. Rows that were waited for one by one must not
// overlap, which is tested at run time if need be (spacing.c). Long rows are left alone.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/analysis/uniformity.h"
#include "passes/async/independence.h"
#include "passes/async/spacing.h"
#include "passes/async/variants.h"
#include "passes/config/configurable.h"
#include "passes/edit/expression.h"
#include "passes/edit/fast_path.h"
#include "passes/edit/layout.h"

#define BARRIER "clrw_finish_copies();"

enum { LONG_ROW = 256 };       // elements: enough to keep a usual group busy
enum { GUARDED_LIMIT = 4096 }; // on the number and the length of rows that may be skipped

typedef struct {
    Pass *pass;
    Arena *arena;
    Rows rows;
    GPtrArray *later_waits; // of Node: the statements outside the loop that wait for its copies
    Speller speller;

    // Of `for (counter = first; counter < bound; counter += step)`; else `counter` is NULL.
    Decl *counter;
    const Node *first, *bound;
    int64_t step;
    bool includes_bound;
} Fusion;

static const char *operand(Fusion *fusion, const Node *node)
{
    return spell_operand(&fusion->speller, node);
}

static bool is_set_in_loop(const Node *loop, const Node *value)
{
    FOR_EACH_NODE (each, (Node *)value) {
        FOR_EACH_NODE (setter, each->kind == NODE_VARIABLE ? (Node *)loop : NULL) {
            bool updates = setter->kind == NODE_ASSIGN || setter->kind == NODE_INCREMENT;
            if (setter->kind == NODE_DEFINE
                    ? setter->decl == each->decl
                    : updates && node_container(setter->kids[0]) == each->decl)
                return true;
        }
    }
    return false;
}

static bool is_invariant(const Node *loop, const Node *value)
{
    return node_is_pure(value) && !is_set_in_loop(loop, value);
}

static bool may_trap(const Node *value)
{
    return node_may_trap(value) || node_effects(value).reads;
}

// Whether a row is a function of the counter alone.
static bool has_closed_form(const Rows *rows)
{
    FOR_EACH (const Node, statement, rows->statements) {
        if (node_async_parts(statement) && statement->kind != NODE_IF)
            continue;
        FOR_EACH_KID (define, statement)
            if (define->kind == NODE_DEFINE &&
                (!define->kids[0] || !node_is_pure(define->kids[0]) ||
                 !type_is_scalar(define->decl->type)))
                return false;
        if (statement->kind != NODE_DECLARATION &&
            (statement->kind != NODE_IF || !node_async_parts(statement)))
            return false;
    }
    FOR_EACH (const Copy, copy, rows->copies) {
        FOR_EACH_KID (argument, copy->call)
            if (!node_is_pure(argument))
                return false;
        if (!is_invariant(rows->loop, copy->count) ||
            (may_trap(copy->count) &&
             node_statement(copy->call)->parent != rows->loop->kids[LOOP_BODY] &&
             node_statement(copy->call)->parent != rows->loop))
            return false;
    }
    return true;
}

static bool is_plain_number(const Node *node)
{
    return node->kind == NODE_INTEGER && node->starts_in_text && !node->decl && node->value >= 0 &&
           node->value <= INT32_MAX;
}

// Takes the counter from the trace, if the header sets and steps that one variable alone.
static void find_counter(Fusion *fusion)
{
    const Node *loop = fusion->rows.loop, *init = loop->kids[LOOP_INIT];
    const Node *step = loop->kids[LOOP_STEP];
    const Limit *limit = trace_main_limit(fusion->rows.trace);
    if (!init || init->kid_count != 1 || !step || !limit || limit->is_inequality ||
        (step->kind != NODE_INCREMENT &&
         (step->kind != NODE_ASSIGN || !node_is_pure(step->kids[1]))))
        return;
    Decl *counter = node_variable(node_skip_implicit(limit->low_node));
    const Node *start = init->kids[0];
    bool assigns = start->kind == NODE_ASSIGN && start->op == OP_NONE;
    if (!counter || counter->type->kind != TYPE_INTEGER || counter->type->size < 4 ||
        counter != node_variable(step->kids[0]) ||
        counter != (assigns ? node_variable(start->kids[0]) : start->decl) ||
        !start->kids[assigns] || !is_invariant(loop, start->kids[assigns]) ||
        !is_invariant(loop, limit->high_node) || !has_closed_form(&fusion->rows))
        return;
    fusion->counter = counter;
    fusion->first = start->kids[assigns];
    fusion->bound = limit->high_node;
    fusion->step = limit->step;
    fusion->includes_bound = limit->is_inclusive;
}

// Sums are taken in the counter's own type, as the loop takes them.
static const char *counter_at(Fusion *fusion, const char *iteration)
{
    Arena *arena = fusion->arena;
    const char *type = type_unqualified(arena, fusion->counter->type), *offset = iteration;
    if (fusion->step > 1 && fusion->counter->type->size > 4)
        offset = arena_printf(arena, "(%s)(%s)", type, iteration);
    if (fusion->step > 1)
        offset = arena_printf(arena, "%s * %" G_GINT64_FORMAT, offset, fusion->step);
    const Node *first = node_skip_implicit(fusion->first);
    if (node_is_zero(first) && first->starts_in_text)
        return offset;
    return arena_printf(arena, "(%s)%s + %s", type, operand(fusion, first), offset);
}

static const char *iteration_count(Fusion *fusion)
{
    const char *bound = operand(fusion, fusion->bound);
    const char *first = arena_printf(fusion->arena, "(%s)%s",
                                     type_unqualified(fusion->arena, fusion->counter->type),
                                     operand(fusion, fusion->first));
    const Node *from = node_skip_implicit(fusion->first), *to = node_skip_implicit(fusion->bound);
    if (is_plain_number(from) && is_plain_number(to) && from->value < to->value)
        return arena_printf(fusion->arena, "%" G_GINT64_FORMAT,
                            (to->value - from->value - !fusion->includes_bound) / fusion->step + 1);
    if (fusion->step == 1 && !fusion->includes_bound && g_str_has_suffix(first, ")0"))
        return arena_printf(fusion->arena, "%s > 0 ? %s : 0", bound, bound);
    return arena_printf(fusion->arena,
                        "%s %s %s ? ((ulong)%s - %s%s) / %" G_GINT64_FORMAT " + 1 : 0", first,
                        fusion->includes_bound ? "<=" : "<", bound, bound, first,
                        fusion->includes_bound ? "" : " - 1", fusion->step);
}

static void add_element_copy(Fusion *fusion, Lines *lines, const Copy *copy, const char *to,
                             const char *from, const char *index)
{
    const char *strided = copy->stride ? arena_printf(fusion->arena, "%s * (size_t)%s", index,
                                                      operand(fusion, copy->stride))
                                       : index;
    lines_add(lines, "%s[%s] = %s[%s];", to, copy->to_local ? index : strided, from,
              copy->to_local ? strided : index);
}

// Element i of all the rows, laid end to end, goes to work-item i.
static void add_flat(Fusion *fusion, Lines *lines, const Copy *copy)
{
    // Rows in local memory that do not overlap are too few to overflow.
    const char *type = copy->to_local ? "uint" : "size_t";
    lines_add(lines, "{\nconst %s clrw_height = %s;", type, iteration_count(fusion));
    // The count is not evaluated unless the loop would have done that.
    lines_add(lines, "const %s clrw_width = %s%s%s;", type,
              may_trap(copy->count) ? "clrw_height ? " : "", operand(fusion, copy->count),
              may_trap(copy->count) ? " : 0" : "");
    lines_add(lines,
              "for (%s clrw_i = clrw_item(); clrw_i < clrw_height * clrw_width; clrw_i += "
              "clrw_items()) {",
              type);
    lines_add(lines, "const %s %s = %s;", type_unqualified(fusion->arena, fusion->counter->type),
              fusion->counter->name, counter_at(fusion, "clrw_i / clrw_width"));
    int depth = 2;
    FOR_EACH (const Node, statement, fusion->rows.statements) {
        if (statement->kind == NODE_IF) {
            lines_add(lines, "if (%s) {", spell(&fusion->speller, statement->kids[0]));
            depth++;
        } else if (node_holds(statement, copy->call)) {
            break;
        } else if (!node_async_parts(statement)) {
            lines_add_code(lines, 0, spell(&fusion->speller, statement));
        }
    }
    add_element_copy(fusion, lines, copy, operand(fusion, copy->destination),
                     operand(fusion, copy->source), "clrw_i % clrw_width");
    while (depth-- > 0)
        lines_add(lines, "}");
}

// For any loop: each row starts at the work-item after the one that ended the last.
static void add_walk(Fusion *fusion, Lines *lines)
{
    GHashTable *replaced = fusion->speller.replaced;
    FOR_EACH (const Copy, copy, fusion->rows.copies) {
        Lines row = lines_new(copy->call);
        lines_add(&row, "for (; clrw_i < (size_t)%s; clrw_i += clrw_items())",
                  operand(fusion, copy->count));
        row.depth++;
        add_element_copy(fusion, &row, copy, operand(fusion, copy->destination),
                         operand(fusion, copy->source), "clrw_i");
        row.depth--;
        lines_add(&row, "clrw_i -= (size_t)%s;", operand(fusion, copy->count));
        const Node *statement = node_statement(copy->call);
        const char *indent = statement->parent->kind == NODE_BLOCK ? layout_level(statement) : "";
        const char *text = g_strchug(layout_indent_lines(fusion->arena, lines_text(&row), indent));
        g_hash_table_insert(replaced, (void *)statement,
                            statement->parent->kind == NODE_BLOCK
                                ? (char *)text
                                : arena_printf(fusion->arena, "{ %s }", text));
    }
    FOR_EACH (Node, statement, fusion->rows.statements)
        if (statement->kind != NODE_IF && node_async_parts(statement) &&
            !g_hash_table_contains(replaced, statement))
            g_hash_table_insert(replaced, statement,
                                statement->parent->kind == NODE_BLOCK ? "" : ";");
    lines_add(lines, "{\nuint clrw_i = clrw_item();");
    lines_add_code(lines, 0, spell(&fusion->speller, fusion->rows.loop));
    lines_add(lines, "}");
}

static bool is_small(const Node *number)
{
    number = node_skip_implicit(number);
    return is_plain_number(number) && number->value <= GUARDED_LIMIT;
}

// Adds the tests that the flat form needs, or leaves the loop without a counter.
static void check_flat_form(Fusion *fusion, GPtrArray *tests)
{
    const Rows *rows = &fusion->rows;
    GPtrArray *own = arena_list(fusion->arena);
    bool is_counted = rows_are_counted(rows, own), has_guard = false, agree = true;
    // It visits the rows that an `if` skips too. Nothing bounds their number or their length, which
    // at the edge of an image is often negative.
    FOR_EACH (const Copy, copy, rows->copies) {
        if (!row_is_guarded(rows, copy))
            continue;
        has_guard = true;
        agree &= value_agreement(copy->count).level == UNIFORM &&
                 value_agreement(rows->loop->kids[LOOP_CONDITION]).level == UNIFORM;
        if (!is_small(copy->count))
            g_ptr_array_add(own, arena_printf(fusion->arena, "(size_t)%s <= %d",
                                              operand(fusion, copy->count), GUARDED_LIMIT));
    }
    if (has_guard && !(is_small(fusion->first) && is_small(fusion->bound)))
        g_ptr_array_add(
            own, arena_printf(fusion->arena, "(%s) <= %d", iteration_count(fusion), GUARDED_LIMIT));
    // A later wait would repeat the tests, whose values may have changed by then.
    if (!is_counted || (own->len && (fusion->later_waits->len || !agree))) {
        fusion->counter = NULL;
        return;
    }
    FOR_EACH (char, test, own)
        if (!g_ptr_array_find_with_equal_func(tests, test, g_str_equal, NULL))
            g_ptr_array_add(tests, test);
}

static const char *check_element(const Copy *copy)
{
    const Type *element = copy->destination->type->element;
    if (copy->shape >= COPY_2D)
        return "it makes 2D or 3D copies";
    if (copy_retypes_destination(copy) || copy_retypes_source(copy))
        return "a copy's pointer is converted to another type; a cast would allow it";
    if (element->kind == TYPE_VECTOR && element->count == 3)
        return "a copy of 3-vectors moves their padding too";
    if (type_is_half(element))
        return "not every device can load a half";
    FOR_EACH_KID (argument, copy->call)
        if (!node_is_pure(argument) || (copy->event && !node_is_pure(copy->event)))
            return "a copy's argument has a side effect";
    return NULL;
}

// The loop's events must go nowhere but to waits, each of which can become a barrier.
static const char *check_events(Fusion *fusion, const Copy *copy)
{
    const Family *family = node_family(copy->call);
    const Node *loop = fusion->rows.loop;
    FOR_EACH (const Node, issuer, family->issuers)
        if (!node_holds(loop, issuer))
            return "a copy outside the loop shares its event";
    FOR_EACH (const Node, mention, family->mentions) {
        const Node *statement = node_statement(mention);
        Copy other;
        if (node_holds(loop, statement) && !statement_copy(statement, &other) &&
            !g_ptr_array_find(fusion->rows.waits, statement, NULL))
            return "the loop moves its events about";
    }
    FOR_EACH (const Node, wait, family->waits) {
        if (node_holds(loop, wait) || g_ptr_array_find(fusion->later_waits, wait->parent, NULL))
            continue;
        if (wait->parent->kind != NODE_EXPRESSION || !node_is_pure(wait->kids[0]) ||
            !node_is_pure(wait->kids[1]) || span_has_preprocessing(wait->parent->span) ||
            fast_path_obstacle(fusion->pass, wait->parent, wait->parent) ||
            source_branch_at(wait->span.source, wait->span.begin) !=
                source_branch_at(loop->span.source, loop->span.begin))
            return "its wait cannot be replaced";
        g_ptr_array_add(fusion->later_waits, wait->parent);
    }
    return family->waits->len ? NULL : "nothing waits for its copies";
}

static const char *check_loop(Fusion *fusion)
{
    const Node *loop = fusion->rows.loop;
    const char *obstacle = fast_path_obstacle(fusion->pass, loop, loop);
    FOR_EACH (const Copy, copy, fusion->rows.copies) {
        obstacle = obstacle ? obstacle : check_element(copy);
        obstacle = obstacle ? obstacle : check_events(fusion, copy);
    }
    FOR_EACH (const Node, wait, fusion->rows.waits) {
        const GPtrArray *issuers = node_family(wait->kids[0])->issuers;
        if (issuers->len == 0 || !node_holds(loop, issuers->pdata[0]))
            obstacle = "it waits for a copy from outside the loop";
    }
    if (fusion->rows.waits->len && fusion->later_waits->len)
        obstacle = "its copies are waited for both within it and after it";
    return function_runs_alone(node_function(loop)) ? "its groups have one work-item" : obstacle;
}

static bool has_long_rows(const Fusion *fusion)
{
    bool all_long = true;
    FOR_EACH (const Copy, copy, fusion->rows.copies) {
        int64_t count;
        all_long &= node_likely_value(copy->count, &count) && count >= LONG_ROW;
    }
    return all_long;
}

// What stands in for the loop's own waits, or NULL. Work-items need not reach a loop together if
// it then waits for nothing, so the barrier must not be run more often than a wait was.
static const char *barrier_for_iterations(Fusion *fusion)
{
    const Node *loop = fusion->rows.loop, *wait = fusion->rows.waits->pdata[0];
    bool each_iteration_waits = wait->parent == loop->kids[LOOP_BODY];
    if (reach_agreement(loop).level == UNIFORM ||
        (each_iteration_waits && rows_surely_run(&fusion->rows)))
        return BARRIER;
    if (!each_iteration_waits || !fusion->counter)
        return NULL;
    return arena_printf(fusion->arena, "if ((%s) != 0) {\n" BARRIER "\n}", iteration_count(fusion));
}

static const char *fused_code(Fusion *fusion, const Site *site, const char *barrier)
{
    const Node *loop = fusion->rows.loop;
    Lines lines = lines_new(loop);
    if (g_str_equal(site->choice, "walk")) {
        add_walk(fusion, &lines);
    } else {
        g_assert(fusion->counter); // without one, "walk" is the only candidate
        FOR_EACH (const Copy, copy, fusion->rows.copies)
            add_flat(fusion, &lines, copy);
        if (loop->kids[LOOP_INIT]->kind != NODE_DECLARATION) // its last value may be used
            lines_add(
                &lines, "%s = %s;", fusion->counter->name,
                counter_at(fusion, arena_printf(fusion->arena, "(%s)", iteration_count(fusion))));
    }
    if (*barrier)
        lines_add(&lines, "%s", barrier);
    return lines_text(&lines);
}

static const char *fuse(Fusion *fusion)
{
    static const char *const forms[] = {"flat", "walk", NULL};
    Pass *pass = fusion->pass;
    const Node *loop = fusion->rows.loop, *last = loop;
    find_counter(fusion);
    GPtrArray *tests = arena_list(fusion->arena);
    const char *obstacle =
        fusion->rows.waits->len ? rows_obstacle(&fusion->rows, true, tests) : NULL;
    Guard guard = copies_guard(loop, loop, loop, NUMBERS_FREE);
    if (obstacle || guard.obstacle)
        return obstacle ? obstacle : guard.obstacle;
    // Waits that follow at once join the loop's fast path. Others repeat its guard.
    while (g_ptr_array_remove(fusion->later_waits, statement_next(last)))
        last = statement_next(last);
    FOR_EACH (const Node, wait, fusion->later_waits)
        if (span_has_preprocessing((Span){loop->span.source,
                                          MIN(loop->span.begin, wait->span.begin),
                                          MAX(loop->span.end, wait->span.end)}))
            return "a directive lies between the loop and its wait";
    if (span_has_preprocessing((Span){loop->span.source, loop->span.begin, last->span.end}))
        return "a directive lies between the loop and its wait";

    if (fusion->counter)
        check_flat_form(fusion, tests);
    const char *barrier = last != loop ? BARRIER : "";
    if (fusion->rows.waits->len > 0 && !(barrier = barrier_for_iterations(fusion)))
        return "not all work-items may reach it when it has no row to copy";
    const char *const *candidates = fusion->counter ? forms : forms + 1;
    const Site *site = pass_site(pass, PASS_FUSE_COPIES, loop, candidates,
                                 has_long_rows(fusion) ? "off" : candidates[0]);
    if (site_is_off(site))
        return has_long_rows(fusion) ? "each row is long enough for the whole group"
                                     : "it is switched off";
    const char *code = fused_code(fusion, site, barrier);
    if (fusion->speller.stuck)
        return "a macro writes it in a way that cannot be spelled out";
    guard.run_tests = tests;
    const char *comment =
        arena_printf(fusion->arena, "The group copies all the rows at once%s.",
                     tests->len ? ", if they are apart and few, and no sum wraps" : "");
    obstacle =
        fast_path_add(pass, (Guarded){loop, last, guard, comment, .code = code, .site = site});
    FOR_EACH (const Node, wait, fusion->later_waits)
        if (!obstacle)
            fast_path_add(pass,
                          (Guarded){wait, wait, guard, "The fused copy has no event to wait for.",
                                    .code = BARRIER});
    return obstacle;
}

static void fuse_loops(Pass *pass, bool follows_merge)
{
    Arena *arena = pass->unit->arena;
    FOR_EACH (Decl, function, unit_async_functions(pass->unit)) {
        const char *fence = NULL;
        FOR_EACH_NODE (each, function_body(function))
            if (node_calls(each, "async_work_group_copy_fence"))
                fence = "a fence may order its copies";
        FOR_EACH_NODE (loop, function_body(function)) {
            if (!node_is_loop(loop) || !(node_async_parts(loop) & HAS_COPY) ||
                loop_is_wrapper(loop) || statement_is_fallback(loop))
                continue;
            Fusion fusion = {pass, arena, .later_waits = arena_list(arena),
                             speller_new(pass->unit)};
            const char *obstacle = rows_parse(loop, NUMBERS_FREE, &fusion.rows);
            if (fusion.rows.copies->len == 0)
                continue;
            obstacle = obstacle ? obstacle : fence;
            obstacle = obstacle ? obstacle : check_loop(&fusion);
            obstacle = obstacle ? obstacle : fuse(&fusion);
            if (!obstacle)
                pass_remark(pass, PASS_FUSE_COPIES, loop->span,
                            "fused%s: the group copies all the rows at once",
                            follows_merge ? " after the merge" : "");
            else if (!follows_merge) // each loop has had its reason
                pass_remark(pass, PASS_FUSE_COPIES, loop->span, "not fused: %s", obstacle);
        }
    }
}

void fuse_copies(Pass *pass)
{
    fuse_loops(pass, false);
}

void fuse_merged_copies(Pass *pass)
{
    fuse_loops(pass, true);
}
