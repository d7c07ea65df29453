// Drops the streams of a plan that would not pay, mostly by how far apart neighbouring work-items'
// addresses are. The figures behind these rules are in docs/speed.md.
#include "passes/loops/cost.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/loops/pace.h"

enum {
    COALESCED_STRIDE = 4,  // up to this, a warp's loads already share one or two cache lines
    ROW_ELEMENTS = 8,      // rows that start closer than this are one sliding window
    SHORT_ROW = 512,       // bytes: unaligned words gain only in longer rows
    HEAVY_ITERATION = 600, // a byte, or an element: arithmetic, not memory, sets the pace

    LIBRARY_CALL = 40,
    MOST_BATCHES = 3, // more loads than this keep memory busy within one iteration
};

static bool is_library_call(const Node *node)
{
    static const char *const prefixes[] = {"sin", "cos", "tan", "as",   "ac",    "at",   "exp",
                                           "log", "pow", "erf", "fmod", "hypot", "cbrt", "root"};
    if (builtin_kind(node) != BUILTIN_PURE)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(node->decl->name, prefixes[i]))
            return true;
    return false;
}

int64_t iteration_cost(const AccessPlan *plan)
{
    int64_t cost = plan->trace->cost;
    if (plan->trace->counter)
        FOR_EACH_NODE (node, (Node *)plan->trace->counter->node)
            cost += is_library_call(node) ? LIBRARY_CALL : 0;
    return cost;
}

bool stream_is_shared(const Stream *stream)
{
    return estimate_is_shared(linear_estimate(stream->base, 0));
}

// Run-time factors count as aligned, where they are not known to be multiples of an odd size.
static bool seems_aligned(Estimate estimate, int64_t unit)
{
    return (estimate.spacing != SPACING_CONSTANT || estimate.stride % unit == 0) &&
           estimate.iteration % unit == 0 && estimate.residue % unit == 0;
}

static const char *run_objection(const Stream *stream, Estimate estimate)
{
    if (stream->align == 1)
        return stream->span < LEAST_BYTES &&
                       (!seems_aligned(estimate, 4) || estimate.known_bits == 1)
                   ? "it is short and not aligned, so shifts would cost what wide accesses save"
                   : NULL;
    if (estimate_is_shared(estimate))
        return "neighbouring work-items access the same elements, which a GPU already combines";
    return seems_aligned(estimate, WIDEST_ACCESS)
               ? NULL
               : "it does not start on a 16-byte boundary for every work-item";
}

// How many bytes apart neighbours have to be.
static int64_t least_spacing(const AccessPlan *plan, const Stream *stream)
{
    return plan->shape == SHAPE_RUN ? MAX(COALESCED_STRIDE, stream->align) + 1
                                    : ROW_ELEMENTS * stream->align;
}

static bool is_in_sight(const Decl *variable, const Node *loop)
{
    FOR_EACH (const Decl, other, node_function(loop)->locals) {
        if (other != variable && g_str_equal(other->name, variable->name))
            return false;
    }
    const Node *definition = variable->definition;
    return variable->function == node_function(loop) && !variable->is_assigned &&
           !variable->is_address_taken &&
           (!definition || (definition->span.end <= loop->span.begin &&
                            node_holds(definition->parent->parent, loop)));
}

const Decl *spacing_to_test(const AccessPlan *plan, const Stream *stream, int64_t *least)
{
    Estimate estimate = linear_estimate(stream->base, 0);
    const Decl *factor = estimate.spacing == SPACING_SCALED && estimate.factor && estimate.stride
                             ? node_variable(node_skip_implicit(estimate.factor))
                             : NULL;
    // A cell pays by itself, and a row as long as the loop is known to be long enough.
    if (!factor || stream->kind != STREAM_WIDE || plan_has(plan, STREAM_CELL) ||
        factor->type->kind != TYPE_INTEGER || !is_in_sight(factor, plan->trace->counter->node))
        return NULL;
    const Linear *bound = trace_main_limit(plan->trace)->high;
    for (int i = 0; i < bound->count; i++)
        if (bound->terms[i].atom->decl == factor)
            return NULL;
    *least = (least_spacing(plan, stream) - 1) / ABS(estimate.stride) + 1;
    return *least > 1 ? factor : NULL;
}

static const char *objection(const AccessPlan *plan, const Stream *stream)
{
    Estimate estimate = linear_estimate(stream->base, 0);
    if (estimate.spacing == SPACING_UNKNOWN)
        return "it is not known how far apart neighbouring work-items' addresses are";
    if (estimate.spacing == SPACING_CONSTANT && estimate.stride &&
        ABS(estimate.stride) < least_spacing(plan, stream))
        return "neighbouring work-items access neighbouring bytes, which a GPU already combines";
    if (estimate.spacing == SPACING_LOADED && stream->align >= 4 && plan->shape == SHAPE_LOOP)
        return "its start comes from memory, and such rows tend to be too short and unaligned to "
               "gain";
    if (estimate.spacing == SPACING_CONSTANT && stream->align >= 4 && !stream->stores &&
        plan->shape == SHAPE_LOOP && estimate.stride % WIDEST_ACCESS &&
        ABS(estimate.stride) < SHORT_ROW)
        return "its rows are short, and most do not start on a 16-byte boundary";
    return plan->shape == SHAPE_RUN ? run_objection(stream, estimate) : NULL;
}

void drop_unprofitable(AccessPlan *plan)
{
    for (guint i = plan->streams->len; i-- > 0;) {
        Stream *stream = plan->streams->pdata[i];
        const char *reason = stream->kind == STREAM_WIDE ? objection(plan, stream) : NULL;
        if (reason)
            plan_drop(plan, stream, stream_first(stream)->node, reason);
    }
}

// Work-items that share out the rows take few each, and are many enough to keep memory busy.
static bool walks_alone(const AccessPlan *plan, const Stream *stream)
{
    const Limit *limit = trace_main_limit(plan->trace);
    return estimate_is_shared(linear_estimate(stream->base, 1)) &&
           estimate_is_shared(linear_estimate(stream->base, 2)) &&
           (!limit || (estimate_is_shared(linear_estimate(limit->low, 0)) &&
                       estimate_is_shared(linear_estimate(limit->high, 0))));
}

// `waits` tells that, as written, each iteration's loads wait for the last one's stores.
static bool is_worthwhile(const AccessPlan *plan, const Stream *stream, bool waits)
{
    switch (stream->kind) {
    case STREAM_WIDE:
        return !stream_is_shared(stream) || (stream->align == 1 && !plan_has(plan, STREAM_BATCHED));
    case STREAM_BATCHED:
        // With no store in the way, compilers batch loads by themselves.
        return waits && walks_alone(plan, stream);
    case STREAM_CELL:
        return stream->stores && !stream->is_optional;
    default:
        return true;
    }
}

static void drop_all(AccessPlan *plan, bool only_batches, const char *reason)
{
    for (guint i = plan->streams->len; i-- > 0;) {
        Stream *stream = plan->streams->pdata[i];
        if (!only_batches || stream->kind == STREAM_BATCHED)
            plan_drop(plan, stream, stream_first(stream)->node, reason);
    }
}

void drop_unless_worthwhile(AccessPlan *plan)
{
    bool waits = plan->separations->len, pays = false;
    int batches = 0;
    int64_t elements = 1;
    FOR_EACH (const Stream, stream, plan->streams) {
        waits |= stream->stores;
        batches += stream->kind == STREAM_BATCHED && !stream->stores;
        if (stream->kind == STREAM_WIDE)
            elements = MAX(elements, ABS(stream->stride) / stream->align);
    }
    bool may_batch = waits && batches <= MOST_BATCHES;
    FOR_EACH (const Stream, stream, plan->streams)
        pays |= is_worthwhile(plan, stream, may_batch);
    if (plan->shape != SHAPE_RUN && iteration_cost(plan) > HEAVY_ITERATION * elements)
        drop_all(plan, false,
                 "it computes so much for each byte that faster accesses would not show");
    else if (!pays && may_batch && batches)
        drop_all(plan, false, "work-items share out its rows, so each has too few to batch");
    else if (!pays)
        drop_all(plan, false,
                 plan->reason ? NULL : "its accesses are already as fast as they can be made");
    else if (!waits && plan_has_narrow_stream(plan)) // a step is then too many elements to hold
        drop_all(plan, true, NULL);
}
