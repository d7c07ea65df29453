#include "passes/loops/entry_tests.h"

#include "passes/loops/addresses.h"
#include "passes/loops/cost.h"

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

// How far an extent's pitch takes it up, or with a `sign` of -1 down.
static const char *spell_reach(FastPath *path, Extent extent, int sign)
{
    return arena_printf(path->arena, "clrw_reach(%s, %s)",
                        spell_number(path, linear_scale(path->arena, extent.pitch, sign)),
                        extent.times ? spell_number(path, extent.times) : path->count);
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
    if (proviso->low == proviso->high && extent.width == 1 && !extent.rise && !extent.fall &&
        !extent.pitch) {
        g_ptr_array_add(tests, arena_printf(path->arena, "%s == %" PRId64, value, proviso->low));
        return;
    }
    const char *low = spell_over_iterations(path, proviso->low, extent.fall);
    const char *high =
        spell_over_iterations(path, proviso->high - (extent.width - 1), -extent.rise);
    if (extent.pitch) {
        low = arena_printf(path->arena, "%s + %s", low, spell_reach(path, extent, -1));
        high = arena_printf(path->arena, "%s - %s", high, spell_reach(path, extent, 1));
    }
    if (least < proviso->low)
        g_ptr_array_add(tests, arena_printf(path->arena, "%s >= %s", value, low));
    if (most > proviso->high)
        g_ptr_array_add(tests, arena_printf(path->arena, "%s <= %s", value, high));
}

// Its start and its size, leaving out what the pitch adds unless `is_whole`.
static const char *spell_range(FastPath *path, Extent extent, bool is_whole)
{
    const char *start = less_fall(path, spell_number(path, extent.low), extent.fall);
    const char *size = spell_over_iterations(path, extent.width, extent.rise + extent.fall);
    if (!extent.pitch || !is_whole)
        return arena_printf(path->arena, "clrw_range(%s, %s)", start, size);
    return arena_printf(path->arena, "clrw_rows(%s, %s, %s, %s)", start, size,
                        spell_number(path, extent.pitch),
                        extent.times ? spell_number(path, extent.times) : path->count);
}

static const char *spell_separation(FastPath *path, const Separation *separation)
{
    Extent a = linear_extent(path->plan, separation->a),
           b = linear_extent(path->plan, separation->b);
    const char *apart = arena_printf(path->arena, "clrw_apart(%s, %s)", spell_range(path, a, true),
                                     spell_range(path, b, true));
    if (!linear_equal(a.pitch, b.pitch) || address_root(a.low) != address_root(b.low))
        return apart;
    return arena_printf(path->arena, "(%s || clrw_side_by_side(%s, %s, %s))", apart,
                        spell_range(path, a, false), spell_range(path, b, false),
                        spell_number(path, a.pitch));
}

static bool value_may_trap(const Linear *value);

static bool atom_may_trap(const Atom *atom)
{
    for (int i = 0; i < atom->factor_count; i++)
        if (atom_may_trap(atom->factors[i]))
            return true;
    if (atom->bound)
        return value_may_trap(atom->bound);
    return atom->bindings && (atom->bindings->len || atom->reads->len ||
                              (!atom->has_likely && node_may_trap(atom->node)));
}

static bool value_may_trap(const Linear *value)
{
    for (int i = 0; i < value->count; i++)
        if (atom_may_trap(value->terms[i].atom))
            return true;
    return false;
}

void add_value_tests(FastPath *path, GPtrArray *tests)
{
    guint before = tests->len;
    // Those that read memory come last: the others may be what makes the read certain.
    for (int traps = 0; traps <= 1; traps++)
        for (const Proviso *proviso = path->plan->provisos->provisos; proviso;
             proviso = proviso->next)
            if (value_may_trap(proviso->value) == traps)
                add_proviso(path, tests, proviso);
    path->tests_wrapping |= tests->len > before;
    FOR_EACH (const Separation, separation, path->plan->separations)
        g_ptr_array_add(tests, (void *)spell_separation(path, separation));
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
                        : arena_printf(arena, "(%s > 0 ? CLRW_MOST : 0)", text);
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

void add_length_test(FastPath *path, GPtrArray *tests, Pace pace)
{
    const Limit *first = trace_main_limit(path->plan->trace);
    if (path->obstacle)
        return;
    const char *gap = spell_number(path, limit_gap(path, first));
    g_ptr_array_add(tests, pace.least_unaligned > pace.least
                               ? arena_printf(path->arena, "clrw_pays(%s, %" PRId64 ", %d, %d)",
                                              gap, first->step, pace.least, pace.least_unaligned)
                               : arena_printf(path->arena, "%s > %" PRId64, gap,
                                              (pace.least - 1) * first->step));
}

bool count_is_complete(const FastPath *path, Pace pace)
{
    return pace.granule == 1 && gap_counts_iterations(path->plan->trace);
}

void add_count_tests(FastPath *path, GPtrArray *tests, Pace pace)
{
    const char *iterations = spell_iterations(path);
    add_length_test(path, tests, pace);
    const char *rounding =
        pace.granule > 1 ? arena_printf(path->arena, " & -%d", pace.granule) : "";
    g_ptr_array_add(tests, arena_printf(path->arena, "(%s = %s%s) >= %d", path->count, iterations,
                                        rounding, least_count(pace)));
    FOR_EACH (const Stream, stream, path->plan->streams) {
        int64_t least;
        const Decl *spacing = spacing_to_test(path->plan, stream, &least);
        if (spacing)
            guard_require(tests, arena_printf(path->arena, "%s >= %" PRId64, spacing->name, least));
    }
    if (count_is_complete(path, pace))
        g_ptr_array_add(tests, arena_printf(path->arena, "%s < CLRW_MOST", path->count));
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
