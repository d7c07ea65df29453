// A copy lies within its buffers. So its size is a true size, and the distance between two copies
// that are both made is a true distance, although the tracer knows them only modulo 2^64.
#include "passes/async/spacing.h"

#include "passes/analysis/uniformity.h"
#include "passes/edit/expression.h"
#include "passes/values/arithmetic.h"

#include <inttypes.h>

// Sums of numbers below this do not wrap in 64 bits.
#define FAR (INT64_C(1) << 43)

// The bytes from the first that a copy writes to the last.
typedef struct {
    const Linear *start, *size;
} Extent;

static Extent written_extent(Arena *arena, const Trace *trace, const Copy *copy)
{
    const Type *element = copy->destination->type->element;
    if (trace->obstacle || copy->shape >= COPY_2D || element->size_varies)
        return (Extent){0};
    FOR_EACH (const TracedCall, call, trace->calls) {
        if (call->node != copy->call)
            continue;
        const Linear *count = call->arguments[copy->count->position];
        if (copy->stride && !copy->to_local) {
            const Linear *stride = call->arguments[copy->stride->position];
            count = linear_multiply(arena, linear_offset(arena, count, -1, -1), stride);
            count = linear_provided(arena, linear_offset(arena, count, 1, 1), stride, 1, INT32_MAX);
        }
        return (Extent){call->arguments[copy->destination->position],
                        linear_scale(arena, count, element->size)};
    }
    return (Extent){0};
}

static bool lies_in(const Linear *value, int64_t low, int64_t high)
{
    int64_t least, most;
    return linear_bounds(value, &least, &most) && least >= low && most <= high;
}

// Whether the distance is the size, or a few times that, and then some. Provisos do not count.
static bool spans(Arena *arena, const Linear *distance, const Linear *size)
{
    enum { FEW = 64 };
    int64_t times = size && size->count
                        ? linear_scale_of(distance, size->terms[0].atom) / size->terms[0].scale
                        : 1;
    return lies_in(linear_add(arena, distance, size, -CLAMP(times, 1, FEW)), 0, FAR);
}

bool copies_are_apart(Arena *arena, const Trace *trace, const Copy *a, const Copy *b)
{
    Extent first = written_extent(arena, trace, a), second = written_extent(arena, trace, b);
    const Linear *gap = linear_add(arena, second.start, first.start, -1);
    gap = linear_inherit(arena, linear_inherit(arena, gap, first.size), second.size);
    for (const Proviso *proviso = gap ? gap->provisos : NULL; proviso; proviso = proviso->next)
        if (!lies_in(proviso->value, proviso->low, proviso->high))
            return false;
    return a->to_local == b->to_local && gap && first.size && second.size &&
           (spans(arena, gap, first.size) ||
            spans(arena, linear_scale(arena, gap, -1), second.size));
}

static const Linear *in_iteration(const Rows *rows, const Linear *value, const Linear *iteration)
{
    return linear_substitute(rows->arena, value, rows->trace->counter, iteration);
}

// A value that each iteration moves by the same amount; without its provisos.
typedef struct {
    const Linear *first, *step;
} Progression;

static Progression progression_of(const Rows *rows, const Linear *value)
{
    Arena *arena = rows->arena;
    value = linear_bare(arena, value);
    Progression moves = {in_iteration(rows, value, linear_constant(arena, 0)),
                         linear_slope(arena, value, rows->trace->counter)};
    return value_is_steady(moves.first) && value_is_steady(moves.step) ? moves : (Progression){0};
}

static const Node *find_load(const Node *loop, const Decl *variable)
{
    FOR_EACH_NODE (each, (Node *)loop)
        if (each->kind == NODE_LOAD && variable && node_variable(each) == variable)
            return each;
    return NULL;
}

// NULL unless it can be evaluated ahead of the loop, and work-items agree on it.
static const char *spell_atom(const Rows *rows, const Atom *atom)
{
    if (atom->kind == ATOM_PRODUCT) {
        const char *product = spell_atom(rows, atom->factors[0]);
        for (int i = 1; product && i < atom->factor_count; i++) {
            const char *factor = spell_atom(rows, atom->factors[i]);
            product = factor ? arena_printf(rows->arena, "%s * %s", product, factor) : NULL;
        }
        return product;
    }
    const Node *node = atom->kind == ATOM_VARIABLE ? find_load(rows->loop, atom->decl)
                       : atom->kind == ATOM_EXPRESSION && !atom->bindings->len ? atom->node
                                                                               : NULL;
    if (!node || node->type->kind != TYPE_INTEGER || node_may_trap(node) ||
        value_agreement(node).level != UNIFORM)
        return NULL;
    Speller speller = speller_new(node->span.source->unit);
    const char *text = spell_operand(&speller, node);
    return speller.stuck ? NULL : arena_printf(rows->arena, "(long)%s", text);
}

static const char *spell_sum(const Rows *rows, const Linear *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < value->count; i++) {
        const char *atom = spell_atom(rows, value->terms[i].atom);
        int64_t scale = value->terms[i].scale;
        if (!atom)
            return NULL;
        g_string_append(text, i ? (scale < 0 ? " - " : " + ") : (scale < 0 ? "-" : ""));
        if (ABS(scale) != 1)
            g_string_append_printf(text, "%" PRId64 " * ", ABS(scale));
        g_string_append(text, atom);
    }
    if (!value->count)
        g_string_append_printf(text, "%" PRId64, value->low);
    else if (value->low)
        g_string_append_printf(text, " %c %" PRId64, value->low < 0 ? '-' : '+', ABS(value->low));
    return arena_text(rows->arena, text->str, text->len);
}

// The last value of the counter for which provisos must hold is `gap / step`, at the most.
typedef struct {
    const Linear *gap;
    int64_t step;
} CounterReach;

static CounterReach counter_reach(const Rows *rows)
{
    Arena *arena = rows->arena;
    const Limit *limit = trace_main_limit(rows->trace);
    if (!limit || rows->loop->kind == NODE_DO || (limit->is_inequality && limit->step > 1))
        return (CounterReach){0};
    const Linear *low = progression_of(rows, limit->low).first;
    const Linear *high = progression_of(rows, limit->high).first;
    // The test that ends the loop must not see a wrapped value either.
    int64_t extra =
        limit->is_inclusive - 1 + (gap_counts_iterations(rows->trace) ? 0 : limit->step);
    const Linear *gap = linear_offset(arena, linear_add(arena, high, low, -1), extra, extra);
    gap = linear_inherit(arena, linear_inherit(arena, gap, limit->low), limit->high);
    if (limit->is_inequality)
        gap = linear_provided(arena, gap, linear_add(arena, high, low, -1), 0, FAR);
    int64_t least = limit->type->is_signed ? -FAR : 0;
    if (limit->type->size == 8)
        gap =
            linear_provided(arena, linear_provided(arena, gap, low, least, FAR), high, least, FAR);
    return (CounterReach){gap, limit->step};
}

// A progression stays within bounds if its lower end is high enough, and its higher end low enough.
static bool prove_or_test(const Rows *rows, const Proviso *proviso, CounterReach reach,
                          GPtrArray *tests)
{
    Arena *arena = rows->arena;
    Progression value = progression_of(rows, proviso->value);
    if (!value.first)
        return false;
    if (!linear_mentions(proviso->value, rows->trace->counter))
        reach = (CounterReach){linear_constant(arena, 0), 1};
    const Linear *last = linear_bare(arena, reach.gap);
    int64_t least, most;
    if (reach.step > 1)
        last =
            linear_bounds(last, &least, &most) ? linear_constant(arena, most / reach.step) : NULL;
    const Linear *end = in_iteration(rows, proviso->value, last);
    bool rises = lies_in(value.step, 0, FAR), falls = !rises && lies_in(value.step, -FAR, 0);
    if (lies_in(value.first, falls ? INT64_MIN : proviso->low, rises ? INT64_MAX : proviso->high) &&
        lies_in(end, rises ? INT64_MIN : proviso->low, falls ? INT64_MAX : proviso->high))
        return true;
    const char *first = spell_sum(rows, value.first), *step = spell_sum(rows, value.step);
    const char *steps = spell_sum(rows, reach.gap);
    // What is cut down to a byte or a short is meant to wrap.
    bool fails = (!value.first->count && !value.step->count && !reach.gap->count) ||
                 (proviso->low < proviso->high && proviso->high - proviso->low <= UINT16_MAX);
    if (fails || !first || !step || !steps)
        return false;
    if (reach.step > 1)
        steps = reach.gap->count ? arena_printf(arena, "(%s) / %" PRId64, steps, reach.step)
                                 : spell_sum(rows, last);
    g_ptr_array_add(tests, arena_printf(arena, "clrw_stays(%s, %s, %s, %" PRId64 ", %" PRId64 ")",
                                        first, step, steps, proviso->low, proviso->high));
    return true;
}

// Proves the value's provisos for every iteration, or adds tests of them.
static bool discharge(const Rows *rows, const Linear *value, GPtrArray *tests)
{
    CounterReach reach = counter_reach(rows);
    for (const Proviso *proviso = value ? value->provisos : NULL; proviso; proviso = proviso->next)
        if (linear_mentions(proviso->value, rows->trace->counter))
            value = linear_inherit(rows->arena, value, reach.gap);
    for (const Proviso *proviso = value ? value->provisos : NULL; proviso; proviso = proviso->next)
        if (!prove_or_test(rows, proviso, reach, tests))
            return false;
    return value != NULL;
}

static bool pitch_suffices(const Rows *rows, const Linear *pitch, const Linear *size,
                           GPtrArray *tests)
{
    Arena *arena = rows->arena;
    if (spans(arena, pitch, size) || spans(arena, linear_scale(arena, pitch, -1), size))
        return true;
    // No test passes rows that stay in place, and one would crash PoCL 3.1's compiler.
    const char *distance = spell_sum(rows, pitch), *length = spell_sum(rows, size);
    if (!tests || !distance || !length || (!pitch->count && (!pitch->low || !size->count)))
        return false;
    g_ptr_array_add(tests, arena_printf(arena, "clrw_rows_apart(%s, %s)", distance, length));
    return true;
}

bool rows_are_apart(const Rows *rows, bool tests_pitch, GPtrArray *tests)
{
    Arena *arena = rows->arena;
    const Linear *needs = linear_constant(arena, 0);
    FOR_EACH (const Copy, copy, rows->copies) {
        Extent row = written_extent(arena, rows->trace, copy);
        const Linear *pitch = progression_of(rows, row.start).step;
        if (!pitch || !row.size || !value_is_steady(row.size) ||
            !pitch_suffices(rows, pitch, row.size, tests_pitch ? tests : NULL))
            return false;
        needs = linear_inherit(arena, linear_inherit(arena, needs, row.start), row.size);
        // A row that is skipped may lie anywhere, so a later one could come round to the first.
        const Linear *counter = linear_atom(arena, rows->trace->counter);
        if (row_is_guarded(rows, copy))
            needs = linear_provided(arena, needs, linear_multiply(arena, pitch, counter),
                                    -INT32_MAX, INT32_MAX);
    }
    return discharge(rows, needs, tests);
}

static const Limit *only_limit(const Trace *trace)
{
    return !trace->obstacle && !trace->exit && trace->limits->len == 1 ? trace_main_limit(trace)
                                                                       : NULL;
}

bool rows_are_counted(const Rows *rows, GPtrArray *tests)
{
    const Limit *limit = only_limit(rows->trace);
    if (limit && gap_counts_iterations(rows->trace) && !limit->low->provisos &&
        !limit->high->provisos)
        return true;
    return limit && discharge(rows, counter_reach(rows).gap, tests);
}

bool rows_surely_run(const Rows *rows)
{
    const Limit *limit = only_limit(rows->trace);
    if (!limit || rows->loop->kind == NODE_DO)
        return rows->loop->kind == NODE_DO;
    const Linear *zero = linear_constant(rows->arena, 0);
    const Linear *low = in_iteration(rows, limit->low, zero);
    const Linear *high = in_iteration(rows, limit->high, zero);
    Operator op = limit->is_inequality ? OP_NE : limit->is_inclusive ? OP_LE : OP_LT;
    int64_t left, right, holds;
    return linear_is_constant(low, &left) && linear_is_constant(high, &right) && !low->provisos &&
           !high->provisos && integer_fold(op, limit->type, left, right, &holds) && holds;
}
