#include "passes/async/rows.h"

#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/footprint.h"
#include "passes/async/independence.h"
#include "passes/async/spacing.h"
#include "passes/async/variants.h"
#include "passes/config/configurable.h"

enum { COPY_LIMIT = 16 }; // in one loop

static const char *add_statement(Rows *rows, Node *statement, bool is_last)
{
    Copy copy;
    if (statement->kind == NODE_BLOCK && is_last) {
        const char *obstacle = NULL;
        FOR_EACH_KID (kid, statement) {
            const char *own = add_statement(rows, kid, !statement_next(kid));
            obstacle = obstacle ? obstacle : own;
        }
        return obstacle;
    }
    g_ptr_array_add(rows->statements, statement);
    if (statement_copy(statement, &copy)) {
        Copy *kept = ARENA_NEW(rows->arena, Copy);
        *kept = copy;
        g_ptr_array_add(rows->copies, kept);
    } else if (statement_is_wait(statement)) {
        g_ptr_array_add(rows->waits, statement);
        if (!node_is_pure(statement->kids[0]->kids[0]) ||
            !node_is_pure(statement->kids[0]->kids[1]))
            return "its wait does something else too";
    } else if (statement->kind == NODE_IF && is_last && !statement->kids[2] &&
               node_is_pure(statement->kids[0])) {
        return add_statement(rows, statement->kids[1], true);
    } else if (!statement_is_quiet(statement)) {
        return "the loop does other work between its copies";
    }
    return NULL;
}

const char *rows_parse(const Node *loop, NumberMode numbers, Rows *rows)
{
    Arena *arena = loop->span.source->unit->arena;
    *rows = (Rows){arena, loop, arena_list(arena), arena_list(arena), arena_list(arena), NULL};
    const char *obstacle = add_statement(rows, loop->kids[LOOP_BODY], true);
    if (obstacle || rows->copies->len > COPY_LIMIT)
        return obstacle ? obstacle : "each iteration makes too many copies";
    for (int part = LOOP_INIT; part < LOOP_BODY; part++)
        if (loop->kids[part] &&
            (!statement_is_quiet(loop->kids[part]) || node_async_parts(loop->kids[part])))
            return "the loop's header does other work";
    if (!node_is_exact(loop) || span_has_preprocessing(loop->span))
        return "the loop is in a macro, or holds a directive";
    FOR_EACH (const Copy, copy, rows->copies)
        if (!obstacle)
            obstacle = family_obstacle(node_family(copy->call));
    if (!obstacle && rows->copies->len)
        rows->trace = trace_copies(arena, loop, loop, numbers);
    return obstacle;
}

const char *rows_obstacle(const Rows *rows, bool tests_pitch, GPtrArray *tests)
{
    if (copies_conflict(rows->loop, work_item_footprint(rows->loop), ALIASED_ARGUMENTS))
        return "the loop reads memory that its copies may write";
    FOR_EACH (const Copy, copy, rows->copies)
        for (guint i = 0; i < copy_index; i++)
            if (copies_conflict(copy->call, node_footprint(((Copy *)rows->copies->pdata[i])->call),
                                ALIASED_ARGUMENTS))
                return "one of its copies may touch what another writes";
    if (!function_always_runs_alone(node_function(rows->loop)) &&
        footprints_conflict(footprint_before(rows->loop), node_footprint(rows->loop),
                            DISTINCT_ARGUMENTS))
        return "work-items touch the same memory before it, and may rely on its waits as barriers";
    return rows_are_apart(rows, tests_pitch, tests) ? NULL : "the rows that it writes may overlap";
}

bool row_is_guarded(const Rows *rows, const Copy *copy)
{
    FOR_EACH (const Node, statement, rows->statements)
        if (statement->kind == NODE_IF && node_holds(statement, copy->call))
            return true;
    return false;
}
