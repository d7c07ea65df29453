#include "passes/async/independence.h"

#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/footprint.h"
#include "passes/async/findings.h"
#include "passes/async/repair.h"
#include "passes/async/variants.h"
#include "passes/config/configurable.h"
#include "passes/paths/events.h"
#include "passes/paths/memory.h"
#include "passes/paths/overlap.h"

static void add_family(GHashTable *families, Spot spot)
{
    if (spot.node)
        g_hash_table_add(families, node_family(spot.node));
    if (spot.call)
        g_hash_table_add(families, node_family(spot.call));
}

static GHashTable *faulty_families(Unit *unit)
{
    static const char owner;
    GHashTable *families = unit_cache(unit, &owner);
    if (!g_hash_table_add(families, unit))
        return families;
    FOR_EACH (Decl, entry, unit_async_entries(unit))
        FOR_EACH (const Fault, fault, function_event_states(entry, 0)->faults)
            if (fault_is_about_events(fault))
                add_family(families, fault->kind <= FAULT_EXIT ? fault->copy : fault->at);
    return families;
}

const char *family_obstacle(const Family *family)
{
    if (family->escapes)
        return "its event is passed to or from another function";
    if (g_hash_table_contains(faulty_families(family->function->span.source->unit), family))
        return "it has a fault that is not repaired";
    FOR_EACH (const Node, issuer, family->issuers)
        if (!function_runs_alone(family->function) && call_diverges(issuer))
            return "work-items disagree on the copy";
    FOR_EACH (const Node, wait, family->waits)
        if (!function_runs_alone(family->function) && call_diverges(wait))
            return "work-items disagree on the wait";
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    const char *obstacle = family_variants(family, branches);
    return obstacle || branches->len == 0 ? obstacle : "another configuration uses its event too";
}

bool statement_is_quiet(const Node *statement)
{
    Effects effects = node_effects(statement);
    return !effects.writes && !effects.converges && !effects.synchronises && !effects.is_opaque &&
           !effects.uses_images && !node_jumps(statement);
}

bool statement_copy(const Node *statement, Copy *copy)
{
    if (statement->kind != NODE_EXPRESSION &&
        (statement->kind != NODE_DECLARATION || statement->kid_count != 1))
        return false;
    FOR_EACH_NODE (each, (Node *)statement) {
        if (!copy_parse(each, copy))
            continue;
        bool is_simple = copy->is_statement && (!copy->event || statement_is_quiet(copy->event));
        FOR_EACH_KID (argument, each)
            is_simple &= statement_is_quiet(argument);
        return is_simple && each->parent->kind != NODE_LIST;
    }
    return false;
}

// Guards pin the macros in the code, but not those in the kernel's attributes.
static Machine *proving_machine(Arena *arena, const Node *code)
{
    Machine *machine = machine_new(arena, node_function(code), NULL, NULL);
    machine->opens_group_size = true;
    return machine;
}

// The bytes from the first that a copy writes to the last.
typedef struct {
    Value start, size;
} Stretch;

static Stretch run_copy(Machine *machine, const Copy *copy)
{
    Symbols *symbols = machine->symbols;
    Value *arguments = ARENA_ARRAY(symbols->arena, Value, copy->call->kid_count);
    FOR_EACH_KID (argument, copy->call)
        arguments[argument->position] = machine_evaluate(machine, argument);
    if (copy->event)
        machine_evaluate(machine, copy->event);
    Stretch stretch;
    stretch.start = copy_side(machine, copy, arguments, true, &stretch.size).where.address;
    return stretch;
}

static bool ends_before(Machine *machine, Stretch first, Stretch second)
{
    enum { FAR = 1 << 30 }; // a distance beyond this may be a negative one that has wrapped
    Symbols *symbols = machine->symbols;
    Value gap = value_add(symbols, second.start, first.start, -1);
    return value_root(first.start) && value_root(first.start) == value_root(second.start) &&
           gap->low < FAR && constraints_at_most(symbols, machine->constraints, first.size, gap);
}

static bool are_apart(Machine *machine, Stretch a, Stretch b)
{
    return ends_before(machine, a, b) || ends_before(machine, b, a);
}

// Whether the machine sees all that the code does to its variables.
static bool is_straight(const Node *code)
{
    FOR_EACH_NODE (each, (Node *)code) {
        bool updates = each->kind == NODE_ASSIGN || each->kind == NODE_INCREMENT;
        if (updates && !node_container(each->kids[0]))
            return false;
        if (each->kind == NODE_CALL && !each->decl->is_builtin && !node_is_pure(each))
            return false;
    }
    return !node_is_statement(code) || code->kind == NODE_EXPRESSION ||
           code->kind == NODE_DECLARATION;
}

bool copies_are_apart(const Copy *earlier, const Copy *later)
{
    if (earlier->to_local != later->to_local)
        return false;
    g_autoptr(Arena) arena = arena_new();
    Machine *machine = proving_machine(arena, earlier->call);
    Stretch first = run_copy(machine, earlier);
    const Node *last = node_statement(later->call);
    for (const Node *at = statement_next(node_statement(earlier->call)); at != last;
         at = statement_next(at)) {
        if (!is_straight(at))
            return false;
        machine_run_simple(machine, at);
    }
    return are_apart(machine, first, run_copy(machine, later));
}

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
        Copy *kept = ARENA_NEW(statement->span.source->unit->arena, Copy);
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

const char *rows_parse(const Node *loop, Rows *rows)
{
    Arena *arena = loop->span.source->unit->arena;
    *rows = (Rows){loop, arena_list(arena), arena_list(arena), arena_list(arena)};
    const char *obstacle = add_statement(rows, loop->kids[LOOP_BODY], true);
    if (obstacle)
        return obstacle;
    for (int part = LOOP_INIT; part < LOOP_BODY; part++)
        if (loop->kids[part] &&
            (!statement_is_quiet(loop->kids[part]) || node_async_parts(loop->kids[part])))
            return "the loop's header does other work";
    if (!node_is_exact(loop) || span_has_preprocessing(loop->span))
        return "the loop is in a macro, or holds a directive";
    FOR_EACH (const Copy, copy, rows->copies)
        if (!obstacle)
            obstacle = family_obstacle(node_family(copy->call));
    return obstacle;
}

const char *rows_obstacle(const Rows *rows)
{
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    FOR_EACH (Reach, reach, node_footprint(rows->loop))
        if (!reach->is_copy)
            g_ptr_array_add(reads, reach);
    if (copies_conflict(rows->loop, reads, ALIASED_ARGUMENTS))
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
    return NULL;
}

// Runs one iteration, and returns what `wanted` writes in it.
static Stretch run_iteration(Machine *machine, const Rows *rows, const Copy *wanted)
{
    Stretch stretch = {0};
    if (rows->loop->kids[LOOP_CONDITION])
        machine_evaluate(machine, rows->loop->kids[LOOP_CONDITION]);
    FOR_EACH (const Node, statement, rows->statements) {
        if (node_holds(statement, wanted->call) && statement->kind != NODE_IF)
            stretch = run_copy(machine, wanted);
        else if (statement->kind != NODE_IF)
            machine_run_simple(machine, statement);
    }
    if (rows->loop->kids[LOOP_STEP])
        machine_evaluate(machine, rows->loop->kids[LOOP_STEP]);
    return stretch;
}

// Collects the variables that carry values from iteration to iteration. Fails if an iteration may
// skip a change.
static bool find_carried(const Rows *rows, GPtrArray *carried)
{
    const Node *guard = NULL;
    FOR_EACH (const Node, statement, rows->statements) {
        bool is_guard = statement->kind == NODE_IF && statement_index + 1 < rows->statements->len &&
                        node_holds(statement, rows->statements->pdata[statement_index + 1]);
        if (!is_guard && !is_straight(statement))
            return false;
        guard = guard || !is_guard ? guard : statement;
    }
    FOR_EACH_NODE (each, (Node *)rows->loop) {
        if ((each->kind != NODE_ASSIGN && each->kind != NODE_INCREMENT) ||
            each->type->kind == TYPE_EVENT)
            continue;
        Decl *variable = node_variable(each->kids[0]);
        if (!variable)
            return false;
        if (variable->definition && node_holds(rows->loop->kids[LOOP_BODY], variable->definition))
            continue;
        if (guard && node_holds(guard, each) && variable->type->kind != TYPE_BOOL)
            return false;
        g_ptr_array_add(carried, variable);
    }
    return true;
}

static Value value_of(Machine *machine, const Decl *variable)
{
    return memory_load(machine, memory_address_of(machine, variable), variable->type);
}

Spacing rows_spacing(const Rows *rows, const Copy *copy, bool any_macros)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *carried = arena_list(arena), *starts = arena_list(arena);
    if (!find_carried(rows, carried))
        return ROWS_IRREGULAR;
    Machine *machine = proving_machine(arena, rows->loop);
    machine->opens_macros = any_macros;
    Symbols *symbols = machine->symbols;

    // Start from any iteration at all.
    GHashTable *moving = arena_pointer_map(arena), *erratic = arena_pointer_map(arena);
    FOR_EACH (const Decl, variable, carried) {
        Value start = variable->type->kind == TYPE_POINTER
                          ? value_symbol(symbols, SYMBOL_TARGET, variable, NULL, NULL, NULL)
                          : value_fresh(symbols, variable->type);
        memory_store(machine, memory_address_of(machine, variable), variable->type, start);
    }
    FOR_EACH (const Decl, variable, carried) {
        g_ptr_array_add(starts, (void *)value_of(machine, variable));
        g_hash_table_add(moving, (void *)term_symbol(starts->pdata[variable_index], 0));
    }
    Stretch first = run_iteration(machine, rows, copy);
    FOR_EACH (const Decl, variable, carried) {
        Value start = starts->pdata[variable_index];
        if (value_mentions(value_add(symbols, value_of(machine, variable), start, -1), moving))
            g_hash_table_add(erratic, (void *)term_symbol(start, 0));
    }
    Stretch second = run_iteration(machine, rows, copy), third = run_iteration(machine, rows, copy);
    Value pitch = value_add(symbols, second.start, first.start, -1);
    if (value_mentions(first.start, erratic) || value_mentions(pitch, moving) ||
        !linear_equal(pitch, value_add(symbols, third.start, second.start, -1)))
        return ROWS_IRREGULAR;
    bool is_even = linear_equal(first.size, second.size) && !value_mentions(first.size, moving);
    if (is_even ? are_apart(machine, first, second) : ends_before(machine, first, second))
        return ROWS_APART;
    // No run-time test passes rows that stay in place, and one would crash PoCL 3.1's compiler.
    bool moves = pitch->count > 0 || pitch->low != 0;
    return is_even && moves ? ROWS_EVEN : ROWS_IRREGULAR;
}

bool loop_surely_runs(const Node *loop)
{
    const Node *init = loop->kids[LOOP_INIT], *condition = loop->kids[LOOP_CONDITION];
    if (loop->kind == NODE_DO)
        return true;
    if (!init || !condition || !is_straight(init))
        return false;
    // Variables from outside the header may be set by code that other configurations change.
    FOR_EACH_NODE (each, (Node *)loop) {
        if (each == loop->kids[LOOP_BODY])
            break;
        bool is_set = each->kind != NODE_VARIABLE;
        FOR_EACH_NODE (setter, (Node *)init)
            is_set |= (setter->kind == NODE_DEFINE && setter->decl == each->decl) ||
                      (setter->kind == NODE_ASSIGN && node_variable(setter->kids[0]) == each->decl);
        if (!is_set || each->kind == NODE_SIZEOF || (each->kind == NODE_INTEGER && each->decl))
            return false;
    }
    if (span_has_changing_macro((Span){loop->span.source, init->span.begin, condition->span.end}))
        return false;
    g_autoptr(Arena) arena = arena_new();
    Machine *machine = proving_machine(arena, loop);
    machine_run_simple(machine, init);
    Value test = machine_evaluate(machine, condition);
    return test->count == 0 && test->low != 0;
}
