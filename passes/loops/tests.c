// Spells what a fast path computes and tests at run time: its count, that narrow arithmetic does
// not wrap, and that ranges do not overlap.
#include "passes/loops/addresses.h"

#include <inttypes.h>
#include <string.h>

// constant + scale * (count - 1)
static const char *spell_over_iterations(FastPath *path, int64_t constant, int64_t scale)
{
    bool fits_int = ABS(scale) <= 2 * LONGEST_STRIDE && ABS(constant) < ITERATION_LIMIT;
    return spell_scaled(path->arena, constant - scale, scale,
                        fits_int ? path->count
                                 : arena_printf(path->arena, "(long)%s", path->count));
}

static const char *less_fall(FastPath *path, const char *text, int64_t fall)
{
    return fall ? arena_printf(path->arena, "%s - (%s)", text, spell_over_iterations(path, 0, fall))
                : text;
}

// How far the loop's own test keeps a proviso's value from rising, or from falling.
static void apply_limits(const AccessPlan *plan, const Linear *value, int64_t *least, int64_t *most)
{
    FOR_EACH (const Limit, limit, plan->trace->limits) {
        int64_t low, high, slack = !limit->is_inclusive;
        if (limit->type->size > 4)
            continue;
        if (linear_same_terms(value, limit->low) && linear_bounds(limit->high, &low, &high))
            *most = MIN(*most, high - slack - limit->low->low);
        if (linear_same_terms(value, limit->high) && linear_bounds(limit->low, &low, &high))
            *least = MAX(*least, low + slack - limit->high->low);
    }
}

static void add_proviso(FastPath *path, GPtrArray *tests, const Proviso *proviso)
{
    int64_t least, most;
    if (!linear_bounds(proviso->value, &least, &most)) {
        least = INT64_MIN;
        most = INT64_MAX;
    }
    apply_limits(path->plan, proviso->value, &least, &most);
    Extent extent = linear_extent(path->plan, proviso->value);
    const char *value = spell_number(path, extent.low);
    if (proviso->low == proviso->high && extent.width == 1 && !extent.rise && !extent.fall) {
        g_ptr_array_add(tests, arena_printf(path->arena, "%s == %" PRId64, value, proviso->low));
        return;
    }
    if (least < proviso->low)
        g_ptr_array_add(tests,
                        arena_printf(path->arena, "%s >= %s", value,
                                     spell_over_iterations(path, proviso->low, extent.fall)));
    if (most > proviso->high)
        g_ptr_array_add(tests,
                        arena_printf(path->arena, "%s <= %s", value,
                                     spell_over_iterations(path, proviso->high - (extent.width - 1),
                                                           -extent.rise)));
}

static const char *spell_range(FastPath *path, const Linear *range)
{
    Extent extent = linear_extent(path->plan, range);
    return arena_printf(path->arena, "%s, %s",
                        less_fall(path, spell_number(path, extent.low), extent.fall),
                        spell_over_iterations(path, extent.width, extent.rise + extent.fall));
}

static bool value_may_trap(const Linear *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->bindings && (atom->bindings->len || atom->reads->len ||
                               (!atom->has_likely && node_may_trap(atom->node))))
            return true;
    }
    return false;
}

GPtrArray *fast_path_value_tests(FastPath *path)
{
    GPtrArray *tests = arena_list(path->arena);
    // Those that read memory come last: the others may be what makes the read certain.
    for (int traps = 0; traps <= 1; traps++)
        for (const Proviso *proviso = path->plan->provisos->provisos; proviso;
             proviso = proviso->next)
            if (value_may_trap(proviso->value) == traps)
                add_proviso(path, tests, proviso);
    FOR_EACH (const Separation, separation, path->plan->separations) {
        const char *first = spell_unfoldable(path, spell_range(path, separation->a));
        g_ptr_array_add(tests, arena_printf(path->arena, "clrw_apart(%s, %s)", first,
                                            spell_range(path, separation->b)));
    }
    return tests;
}

const Linear *limit_gap(const FastPath *path, const Limit *limit)
{
    const Linear *gap = linear_add(path->arena, linear_extent(path->plan, limit->high).low,
                                   linear_extent(path->plan, limit->low).low, -1);
    return linear_offset(path->arena, gap, limit->is_inclusive, limit->is_inclusive);
}

// A gap between 64-bit values may wrap round to look positive. NULL if this one cannot.
static const char *spell_in_order(FastPath *path, const Limit *limit)
{
    if (limit->type->size < 8 || limit->is_inequality)
        return NULL;
    const char *type = limit->type->is_signed ? "long" : "ulong";
    const char *low = spell_number(path, linear_extent(path->plan, limit->low).low);
    return arena_printf(path->arena, "(%s)(%s) <= (%s)(%s)", type, low, type,
                        spell_number(path, linear_extent(path->plan, limit->high).low));
}

static const char *spell_limit(FastPath *path, const Limit *limit)
{
    Arena *arena = path->arena;
    const Linear *gap = limit_gap(path, limit);
    if (!gap) {
        path->obstacle = "its count is too complex";
        return "0";
    }
    const char *text = spell_number(path, gap);
    const char *iterations =
        limit->step > 0 ? arena_printf(arena, "clrw_iterations(%s, %" PRId64 ")", text, limit->step)
                        : arena_printf(arena, "(%s > 0 ? %d : 0)", text, ITERATION_LIMIT);
    const char *in_order = spell_in_order(path, limit);
    return in_order ? arena_printf(arena, "(%s ? %s : 0)", in_order, iterations) : iterations;
}

const char *spell_iterations(FastPath *path)
{
    const char *iterations = NULL;
    FOR_EACH (const Limit, limit, path->plan->trace->limits) {
        const char *next = spell_limit(path, limit);
        iterations =
            iterations ? arena_printf(path->arena, "clrw_min(%s, %s)", iterations, next) : next;
    }
    return iterations;
}

void add_length_tests(FastPath *path, GPtrArray *tests, Pace pace)
{
    const Limit *first = trace_main_limit(path->plan->trace);
    if (path->obstacle)
        return;
    const char *gap = spell_number(path, limit_gap(path, first));
    g_ptr_array_add(
        tests, arena_printf(path->arena, "%s > %" PRId64, gap, (pace.least - 1) * first->step));
    if (pace.least_unaligned > pace.least)
        g_ptr_array_add(tests,
                        arena_printf(path->arena, "((%s) %% %" PRId64 " == 0 || %s > %" PRId64 ")",
                                     gap, pace.least * first->step, gap,
                                     (pace.least_unaligned - 1) * first->step));
}

void add_count_tests(FastPath *path, GPtrArray *tests, Pace pace)
{
    const char *iterations = spell_iterations(path);
    add_length_tests(path, tests, pace);
    const char *rounding =
        pace.granule > 1 ? arena_printf(path->arena, " & -%d", pace.granule) : "";
    g_ptr_array_add(tests, arena_printf(path->arena, "(%s = %s%s) >= %d", path->count, iterations,
                                        rounding, least_count(pace)));
}

static bool limit_may_trap(const Linear *gap)
{
    for (const Proviso *proviso = gap->provisos; proviso; proviso = proviso->next)
        if (value_may_trap(proviso->value))
            return true;
    return value_may_trap(gap);
}

bool add_shortness_tests(FastPath *path, GPtrArray *tests, Pace pace)
{
    Arena *arena = path->arena;
    const Limit *limit = path->plan->trace->limits->pdata[0];
    const Linear *gap = limit_gap(path, limit);
    gap = linear_inherit(arena, linear_inherit(arena, gap, limit->low), limit->high);
    // No test of overlap is made, so a store might change a limit that lies in memory.
    if (!gap || limit_may_trap(gap))
        return false;
    const char *text = spell_number(path, gap), *in_order = spell_in_order(path, limit);
    g_ptr_array_add(tests,
                    arena_printf(arena, "(ulong)(%s) <= %d", text, pace.least_unaligned - 1));
    if (in_order)
        g_ptr_array_add(tests, (void *)in_order);
    const char *count = arena_printf(arena, "(%s = (int)(%s))", path->count, text);
    g_ptr_array_add(tests, pace.least_unaligned > pace.least
                               ? arena_printf(arena, "%s %% %d != 0", count, pace.least)
                               : arena_printf(arena, "%s >= 0", count));
    for (const Proviso *proviso = gap->provisos; proviso; proviso = proviso->next)
        add_proviso(path, tests, proviso);
    return true;
}

const char *window_pointer_type(FastPath *path, const Window *window)
{
    return arena_printf(path->arena, "%s %suchar *",
                        window->stream->space == SPACE_GLOBAL ? "__global" : "__constant",
                        window->stores ? "" : "const ");
}

const char *spell_start(FastPath *path, const Window *window)
{
    return spell_address(path, window_pointer_type(path, window), window->stream->base);
}

void lines_add_tests(Lines *lines, const char *open, const GPtrArray *tests, const char *close)
{
    enum { LINE_WIDTH = 80 };
    const char *line = arena_join(lines->arena, " && ", tests);
    if (strlen(line) > LINE_WIDTH)
        line = arena_join(lines->arena, arena_printf(lines->arena, " &&\n%s", lines->level), tests);
    lines_add(lines, "%s%s%s", open, line, close);
}
