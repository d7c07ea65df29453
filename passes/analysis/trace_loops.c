// Traces loops. One iteration is run from stand-ins for the variables that it changes; those that
// it moves by a fixed amount are then spelled with the loop's counter.
#include "passes/analysis/tracer.h"
#include "passes/config/assumptions.h"

// An inner loop is counted only if it is small enough to unroll.
enum { UNROLLED_ITERATION_LIMIT = 256, UNROLLED_COST_LIMIT = 12000, SHORT_LOOP = 32 };
// Past this many, the variables that a loop changes are not followed.
enum { MOVER_LIMIT = 48 };

typedef struct {
    Decl *variable;
    const Atom *stand_in; // its value at the start of some iteration
    const Linear *first;  // and of the first
    const Linear *step;   // what an iteration adds, a range or a steady value; NULL if neither
    const Linear *value;  // what replaces the stand-in
} Mover;

typedef struct {
    Tracer *tracer;
    const Node *node;
    GPtrArray *movers;
    GPtrArray *limits;
    const Node *exit;
    State *at_exit;
    guint first_access, first_body_access, first_call;
    int64_t cost; // of an iteration
} Loop;

static void add_tests(GPtrArray *tests, const Node *condition)
{
    const Node *bare = node_skip_parens(condition);
    if (bare->kind == NODE_BINARY && bare->op == OP_LOGICAL_AND) {
        add_tests(tests, bare->kids[0]);
        add_tests(tests, bare->kids[1]);
    } else {
        g_ptr_array_add(tests, (void *)condition);
    }
}

GPtrArray *condition_tests(Arena *arena, const Node *condition)
{
    GPtrArray *tests = arena_list(arena);
    if (condition)
        add_tests(tests, condition);
    return tests;
}

static void find_movers(Loop *loop)
{
    Tracer *tracer = loop->tracer;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_KID (part, loop->node) {
        if (part->position == LOOP_INIT)
            continue;
        FOR_EACH_NODE (node, part) {
            if (node->kind == NODE_DEFINE)
                g_hash_table_add(seen, node->decl);
            Decl *variable = node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT
                                 ? node_variable(node->kids[0])
                                 : NULL;
            if (!variable || !variable_is_tracked(variable) || !g_hash_table_add(seen, variable))
                continue;
            if (loop->movers->len == MOVER_LIMIT) {
                tracer->trace->obstacle = node;
                return;
            }
            Mover *mover = ARENA_NEW(tracer->arena, Mover);
            *mover = (Mover){.variable = variable,
                             .first = tracer_get(tracer, variable),
                             .stand_in = tracer_atom(tracer, ATOM_VARIABLE, variable, loop->node,
                                                     variable->type)};
            tracer_set(tracer, variable, linear_atom(tracer->arena, mover->stand_in));
            g_ptr_array_add(loop->movers, mover);
        }
    }
}

static const Node *skip_negations(const Node *test, bool *is_negated)
{
    for (test = node_skip_parens(test); test->kind == NODE_UNARY && test->op == OP_NOT;
         test = node_skip_parens(test->kids[0]))
        *is_negated = !*is_negated;
    return test;
}

bool test_can_be_limit(const Node *test, bool is_negated)
{
    const Node *bare = skip_negations(test, &is_negated);
    if (bare->kind != NODE_BINARY || !operator_compares(bare->op))
        return !is_negated && type_is_scalar(bare->type);
    return type_is_scalar(bare->kids[0]->type) && bare->op != (is_negated ? OP_NE : OP_EQ);
}

Limit *trace_test(Tracer *tracer, const Node *test, bool is_negated)
{
    Limit *limit = ARENA_NEW(tracer->arena, Limit);
    *limit = (Limit){.test = test, .is_negated = is_negated};
    bool is_limit = test_can_be_limit(test, is_negated);
    const Node *bare = skip_negations(test, &is_negated);
    bool compares = is_limit && bare->kind == NODE_BINARY && operator_compares(bare->op);
    limit->type = (compares ? bare->kids[0] : bare)->type;
    limit->is_inequality = !compares || bare->op == OP_NE || bare->op == OP_EQ;
    limit->is_inclusive =
        !limit->is_inequality && (bare->op == OP_LE || bare->op == OP_GE) != is_negated;
    const Linear *left = trace_value(tracer, compares ? bare->kids[0] : bare);
    const Linear *right = compares   ? trace_value(tracer, bare->kids[1])
                          : is_limit ? linear_constant(tracer->arena, 0)
                                     : NULL;
    bool is_reversed =
        !limit->is_inequality && (bare->op == OP_GT || bare->op == OP_GE) != is_negated;
    limit->low = is_reversed ? right : left;
    limit->high = is_reversed ? left : right;
    limit->low_node = compares ? bare->kids[is_reversed] : bare;
    limit->high_node = compares ? bare->kids[!is_reversed] : NULL;
    limit->accesses = tracer->trace->accesses->len;
    return limit;
}

static void trace_condition(Loop *loop, Frame *frame)
{
    Tracer *tracer = loop->tracer;
    FOR_EACH (const Node, test, condition_tests(tracer->arena, loop->node->kids[LOOP_CONDITION])) {
        const Node *bare = node_skip_implicit(test);
        if (bare->kind == NODE_INTEGER && bare->value && bare->starts_in_text)
            continue; // while (1)
        g_ptr_array_add(loop->limits, trace_test(tracer, test, false));
        frame->at_break = state_join(tracer, frame->at_break, tracer->state);
    }
}

static void trace_iteration(Loop *loop)
{
    Tracer *tracer = loop->tracer;
    const Node *node = loop->node;
    int64_t cost = tracer->trace->cost;
    Frame frame = {.node = node, .outer = tracer->frame};
    tracer->frame = &frame;
    loop->first_access = tracer->trace->accesses->len;
    loop->first_call = tracer->trace->calls->len;
    if (node->kind != NODE_DO)
        trace_condition(loop, &frame);
    loop->first_body_access = tracer->trace->accesses->len;
    trace_statement(tracer, node->kids[LOOP_BODY]);
    tracer->state = state_join(tracer, tracer->state, frame.at_continue);
    frame.is_left = frame.is_broken;
    if (node->kids[LOOP_STEP])
        trace_value(tracer, node->kids[LOOP_STEP]);
    if (node->kind == NODE_DO)
        trace_condition(loop, &frame);
    tracer->frame = frame.outer;
    loop->exit = frame.first_break ? frame.first_break : frame.is_broken ? node : NULL;
    loop->at_exit = frame.at_break;
    loop->cost = tracer->trace->cost - cost;
}

static void find_steps(Loop *loop)
{
    Tracer *tracer = loop->tracer;
    FOR_EACH (Mover, mover, loop->movers) {
        if (!tracer->state)
            return;
        const Linear *step = linear_add(tracer->arena, tracer_get(tracer, mover->variable),
                                        linear_atom(tracer->arena, mover->stand_in), -1);
        const Linear *pinned = value_pinned(tracer, step);
        mover->step = pinned ? pinned : value_is_steady(step) ? step : NULL;
    }
}

// What an iteration adds to a value, if that is a constant.
static bool find_step(const Loop *loop, const Linear *value, int64_t *step)
{
    *step = 0;
    FOR_EACH (const Mover, mover, loop->movers) {
        int64_t scale, added;
        if (!linear_is_constant(linear_slope(loop->tracer->arena, value, mover->stand_in), &scale))
            return false;
        if (scale && (!linear_is_constant(mover->step, &added) ||
                      __builtin_mul_overflow(scale, added, &added) || ABS(added) > ITERATION_LIMIT))
            return false;
        *step += scale ? added : 0;
    }
    return linear_is_exact(value);
}

static bool is_small_constant(const Linear *value)
{
    int64_t number;
    return linear_is_constant(value, &number) && number >= 0 && number < HEAD_LIMIT;
}

static bool orient_limit(const Loop *loop, Limit *limit)
{
    int64_t rise, fall;
    if (!find_step(loop, limit->low, &rise) || !find_step(loop, limit->high, &fall))
        return false;
    // In a body, `i != 0` sets the first iteration apart, where `i != n` ends the loop.
    bool is_reversed = rise < fall && !(limit->check && is_small_constant(limit->low));
    is_reversed |= (limit->check || !rise) && is_small_constant(limit->high);
    if (limit->is_inequality && is_reversed) {
        Limit swapped = *limit;
        limit->low = swapped.high;
        limit->high = swapped.low;
        limit->low_node = swapped.high_node;
        limit->high_node = swapped.low_node;
        int64_t risen = rise;
        rise = fall;
        fall = risen;
    }
    limit->step = rise - fall;
    if (limit->step > 0)
        return rise >= 0 && fall <= 0;
    // A check that never changes could as well go the other way for the whole loop.
    return limit->check ? fall > 0 && is_small_constant(limit->low) : !rise && !fall;
}

// The iteration was traced as if this test passed. What follows it cannot be evaluated on spec
// after all.
static void doubt_atoms(const Loop *loop, const Node *exit)
{
    const Node *condition = loop->node->kids[LOOP_CONDITION];
    FOR_EACH (Atom, atom, loop->tracer->expression_atoms) {
        bool is_earlier =
            node_holds(exit, atom->node) || (condition && node_holds(condition, atom->node) &&
                                             atom->node->span.end <= exit->span.begin);
        if (node_holds(loop->node, atom->node) && !is_earlier)
            atom->may_trap = node_may_trap(atom->node);
    }
}

// Keeps the tests that count iterations. The first other one is a way out, after which nothing is
// certain.
static void find_limits(Loop *loop)
{
    GPtrArray *accesses = loop->tracer->trace->accesses;
    guint kept = 0;
    bool counts = false;
    while (kept < loop->limits->len && orient_limit(loop, loop->limits->pdata[kept]))
        counts |= ((const Limit *)loop->limits->pdata[kept++])->step > 0;
    FOR_EACH (Limit, limit, loop->limits) {
        if (counts && limit_index < kept)
            continue;
        loop->exit = limit->test;
        doubt_atoms(loop, limit->test);
        for (guint i = limit->accesses; i < accesses->len; i++)
            ((Access *)accesses->pdata[i])->is_certain = false;
        g_ptr_array_set_size(loop->limits, (int)limit_index);
    }
}

// The value with no stand-ins. It holds only if the steps that it relies on do not wrap.
static const Linear *settled(const Loop *loop, const Linear *value)
{
    Arena *arena = loop->tracer->arena;
    for (const Linear *before = NULL; value && value != before;) {
        before = value;
        FOR_EACH (const Mover, mover, loop->movers) {
            if (mover->step && linear_mentions(value, mover->stand_in))
                value = linear_inherit(arena, value, mover->step);
        }
    }
    FOR_EACH (const Mover, mover, loop->movers) {
        if (linear_mentions(value, mover->stand_in))
            value = linear_substitute(arena, value, mover->stand_in, mover->value);
    }
    return value;
}

// Spells each mover with a counter of `iterations` iterations, or as unknown if that is 0.
static const Atom *spell_movers(Loop *loop, int64_t iterations)
{
    static const Type counter_type = {
        .kind = TYPE_INTEGER, .is_signed = true, .size = 4, .spelling = "int"};
    Tracer *tracer = loop->tracer;
    Atom *counter = tracer_atom(tracer, ATOM_COUNTER, NULL, loop->node, &counter_type);
    counter->low = 0;
    counter->high = iterations - 1;
    FOR_EACH (Mover, mover, loop->movers) {
        mover->value = linear_any(tracer->arena, mover->variable->type);
        if (!mover->step || !mover->first || !iterations) {
            mover->step = NULL;
            continue;
        }
        // A step that varies adds its least each iteration, and the rest on some number of
        // iterations.
        Atom *some = tracer_atom(tracer, ATOM_COUNTER, mover->variable, loop->node, &counter_type);
        some->low = 0;
        some->high = counter->high;
        const Linear *least = linear_offset(tracer->arena, linear_bare(tracer->arena, mover->step),
                                            0, mover->step->low - mover->step->high);
        mover->value = linear_add(
            tracer->arena, mover->first,
            linear_multiply(tracer->arena, least, linear_atom(tracer->arena, counter)), 1);
        mover->value = linear_add(tracer->arena, mover->value, linear_atom(tracer->arena, some),
                                  mover->step->high - mover->step->low);
    }
    return counter;
}

static void settle_accesses(const Loop *loop, const Linear *provisos, bool is_certain)
{
    GPtrArray *accesses = loop->tracer->trace->accesses;
    for (guint i = loop->first_access; i < accesses->len; i++) {
        Access *access = accesses->pdata[i];
        access->address =
            linear_inherit(loop->tracer->arena, settled(loop, access->address), provisos);
        access->is_certain &= is_certain;
    }
    GPtrArray *calls = loop->tracer->trace->calls;
    for (guint i = loop->first_call; i < calls->len; i++) {
        const TracedCall *call = calls->pdata[i];
        for (int j = 0; j < call->node->kid_count; j++)
            call->arguments[j] =
                linear_inherit(loop->tracer->arena, settled(loop, call->arguments[j]), provisos);
    }
}

static Loop start_loop(Tracer *tracer, const Node *node)
{
    Loop loop = {.tracer = tracer,
                 .node = node,
                 .movers = arena_list(tracer->arena),
                 .limits = arena_list(tracer->arena)};
    if (!trace_has_loop(tracer->trace, node))
        g_ptr_array_add(tracer->trace->loops, (void *)node);
    if (!tracer->limits)
        tracer->limits = loop.limits;
    find_movers(&loop);
    trace_iteration(&loop);
    find_steps(&loop);
    find_limits(&loop);
    return loop;
}

void trace_outer_loop(Tracer *tracer, const Node *node)
{
    Loop loop = start_loop(tracer, node);
    Trace *trace = tracer->trace;
    trace->exit = trace->exit ? trace->exit : loop.exit;
    trace->counter = spell_movers(&loop, tracer->iteration_limit);
    settle_accesses(&loop, linear_constant(tracer->arena, 0), true);
    FOR_EACH (Limit, limit, loop.limits) {
        limit->low = settled(&loop, limit->low);
        limit->high = settled(&loop, limit->high);
        if (!limit->low || !limit->high)
            trace->obstacle = limit->test;
    }
    trace->limits = loop.limits;
}

// A variable's value after the last iteration is vouched for by that iteration's provisos.
static bool is_known_at_end(const Trace *trace, const Linear *value, const Node *operand)
{
    if (!linear_mentions(value, trace->counter))
        return true;
    operand = node_skip_implicit(operand);
    if (operand->kind == NODE_INCREMENT && operand->is_postfix)
        operand = operand->kids[0];
    return node_variable(operand) != NULL;
}

bool trace_has_loop(const Trace *trace, const Node *node)
{
    return node_is_loop(node) && g_ptr_array_find(trace->loops, node, NULL);
}

const Limit *trace_main_limit(const Trace *trace)
{
    FOR_EACH (const Limit, limit, trace->limits) {
        if (limit->step > 0)
            return limit;
    }
    return NULL;
}

bool gap_counts_iterations(const Trace *trace)
{
    const Limit *limit = trace->limits->pdata[0];
    return trace->limits->len == 1 && !limit->check && trace->counter->node->kind != NODE_DO &&
           limit->step == 1 && !limit->is_inclusive &&
           is_known_at_end(trace, limit->low, limit->low_node) &&
           is_known_at_end(trace, limit->high, limit->high_node);
}

bool loop_indexes_private_array(const Node *loop)
{
    FOR_EACH_NODE (node, (Node *)loop) {
        if (node->kind == NODE_SUBSCRIPT && node->type->space != SPACE_GLOBAL &&
            node->type->space != SPACE_LOCAL && node->type->space != SPACE_CONSTANT &&
            node_skip_implicit(node->kids[1])->kind != NODE_INTEGER)
            return true;
    }
    return false;
}

// The number of iterations, as a constant with its provisos; or NULL.
static const Linear *constant_iterations(const Loop *loop)
{
    if (loop->exit || loop->limits->len != 1 || loop->node->kind != NODE_FOR ||
        loop->first_access != loop->first_body_access)
        return NULL;
    Arena *arena = loop->tracer->arena;
    const Limit *limit = loop->limits->pdata[0];
    const Linear *low = linear_bare(arena, limit->low), *high = linear_bare(arena, limit->high);
    FOR_EACH (const Mover, mover, loop->movers) {
        low = linear_substitute(arena, low, mover->stand_in, mover->first);
        high = linear_substitute(arena, high, mover->stand_in, mover->first);
    }
    const Linear *gap = linear_add(arena, high, low, -1), *known = value_pinned(loop->tracer, gap);
    // Both ends must be small numbers, or a 64-bit comparison could see them wrapped.
    low = value_pinned(loop->tracer, low);
    if (!linear_is_exact(known) || !linear_is_exact(low) ||
        (low->low < 0 && !limit->type->is_signed) ||
        (limit->is_inequality && known->low % limit->step))
        return NULL;
    int64_t iterations = (known->low + limit->is_inclusive + limit->step - 1) / limit->step;
    // A bound that a host may change is better left free, unless unrolling keeps arrays in
    // registers.
    bool is_better_free =
        gap->count && iterations >= SHORT_LOOP && !loop_indexes_private_array(loop->node);
    if (iterations < 1 || iterations > UNROLLED_ITERATION_LIMIT ||
        iterations * loop->cost > UNROLLED_COST_LIMIT || is_better_free)
        return NULL;
    return linear_inherit(arena, linear_inherit(arena, linear_constant(arena, iterations), known),
                          low);
}

static bool is_touched_in(const Node *part, const Decl *variable)
{
    FOR_EACH_NODE (node, (Node *)part) {
        if ((node->kind == NODE_DEFINE && g_str_equal(node->decl->name, variable->name)) ||
            ((node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT) &&
             node_variable(node->kids[0]) == variable))
            return true;
    }
    return false;
}

// The variable is to index a private array, as an int.
static bool fits_index(int64_t value)
{
    return ABS(value) < ITERATION_LIMIT;
}

// A variable from which the body can tell its iteration. Its provisos are added to `iterations`.
static Count *find_count(const Loop *loop, const Linear **iterations)
{
    const Limit *limit = loop->limits->pdata[0];
    FOR_EACH (const Mover, mover, loop->movers) {
        const Linear *start = value_pinned(loop->tracer, mover->first);
        bool is_tested = linear_scale_of(limit->low, mover->stand_in) ||
                         linear_scale_of(limit->high, mover->stand_in);
        if (!is_tested || !mover->step || mover->step->count || !mover->step->low ||
            !linear_is_exact(start) || !fits_index(start->low) ||
            !fits_index(mover->step->low * (*iterations)->low) ||
            is_touched_in(loop->node->kids[LOOP_BODY], mover->variable) ||
            is_touched_in(loop->node->kids[LOOP_CONDITION], mover->variable))
            continue;
        *iterations = linear_inherit(loop->tracer->arena, *iterations, start);
        Count *count = ARENA_NEW(loop->tracer->arena, Count);
        *count = (Count){loop->node, mover->variable, start->low, mover->step->low};
        return count;
    }
    return NULL;
}

// The provisos under which the test holds for `iterations` iterations and then fails.
static const Linear *counted_provisos(const Loop *loop, const Atom *counter,
                                      const Linear *iterations)
{
    Arena *arena = loop->tracer->arena;
    const Limit *limit = loop->limits->pdata[0];
    const Linear *sides[] = {settled(loop, limit->low), settled(loop, limit->high)};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!limit->type->is_signed)
            sides[i] = linear_provided(arena, sides[i], sides[i], 0, UINT32_MAX);
        iterations = linear_inherit(arena, iterations, sides[i]);
    }
    // The last test sees the values after the last iteration, which must not have wrapped either.
    const Linear *after[] = {limit->low, limit->high};
    for (size_t i = 0; iterations && i < G_N_ELEMENTS(after); i++) {
        const Linear *value = after[i];
        FOR_EACH (const Mover, mover, loop->movers) {
            if (linear_mentions(value, mover->stand_in))
                value =
                    linear_substitute(arena, value, mover->stand_in,
                                      linear_substitute(arena, mover->value, counter, iterations));
        }
        if (!limit->type->is_signed)
            value = linear_provided(arena, value, value, 0, UINT32_MAX);
        iterations = linear_inherit(arena, iterations, value);
    }
    return iterations;
}

void trace_inner_loop(Tracer *tracer, const Node *node)
{
    if (node->kids[LOOP_INIT])
        trace_statement(tracer, node->kids[LOOP_INIT]);
    const Node *condition =
        node->kids[LOOP_CONDITION] ? node_skip_implicit(node->kids[LOOP_CONDITION]) : NULL;
    if (node->kind == NODE_DO && condition && condition->kind == NODE_INTEGER &&
        !condition->value && !node_is_free_number(condition)) {
        Frame frame = {.node = node, .outer = tracer->frame}; // do ... while (0), as macros have it
        tracer->frame = &frame;
        trace_statement(tracer, node->kids[LOOP_BODY]);
        tracer->frame = frame.outer;
        tracer->state = state_join(tracer, state_join(tracer, tracer->state, frame.at_continue),
                                   frame.at_break);
        return;
    }

    tracer->arms++; // it may not run at all
    Loop loop = start_loop(tracer, node);
    tracer->arms--;
    const Linear *iterations = constant_iterations(&loop);
    Count *count = iterations && node_is_pure(condition) ? find_count(&loop, &iterations) : NULL;
    const Atom *counter = spell_movers(&loop, count && iterations ? iterations->low : 0);
    iterations = count && iterations ? counted_provisos(&loop, counter, iterations) : NULL;
    if (iterations) {
        g_hash_table_insert(tracer->trace->counts, (void *)counter, count);
        tracer->trace->cost += (iterations->low - 1) * loop.cost;
    } else {
        spell_movers(&loop, 0);
        if (!tracer->calls)
            tracer->trace->uncounted = node;
    }
    settle_accesses(&loop, iterations ? iterations : linear_constant(tracer->arena, 0),
                    iterations != NULL);

    tracer->state = loop.at_exit;
    FOR_EACH (const Mover, mover, loop.movers) {
        const Linear *total =
            mover->step && iterations
                ? linear_scale(tracer->arena, settled(&loop, mover->step), iterations->low)
                : NULL;
        tracer_set(tracer, mover->variable,
                   linear_inherit(tracer->arena, linear_add(tracer->arena, mover->first, total, 1),
                                  iterations));
    }
}
