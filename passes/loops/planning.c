// Makes one plan for a loop or a run out of what the enabled passes offer, and says what came of
// it.
#include "passes/analysis/effects.h"
#include "passes/loops/cost.h"
#include "passes/loops/sites.h"

const char *effects_obstacle(const Node *root)
{
    Effects effects = node_effects(root);
    if (effects.converges)
        return "it holds a barrier or another call that work-items must reach together";
    if (effects.synchronises)
        return "it holds a volatile access, a fence or a lock, whose order matters";
    return effects.is_opaque ? "it prints, or holds a call or syntax whose effects are unknown"
                             : NULL;
}

AccessPlan *find_plan(Pass *pass, Arena *arena, const Trace *trace, Shape shape, bool stores)
{
    AccessPlan *plan = plan_new(arena, trace, shape, pass->request->assume_padded);
    if (pass_enabled(pass, PASS_PROMOTE_SCALARS) && stores && shape != SHAPE_SEARCH)
        plan_cells(plan);
    if (pass_enabled(pass, PASS_PROMOTE_SCALARS) && shape == SHAPE_LOOP)
        plan_carried(plan);
    plan_wide_streams(plan, pass_enabled(pass, PASS_WIDEN_LOADS),
                      stores && pass_enabled(pass, PASS_WIDEN_STORES));
    return plan;
}

void settle_plan(Pass *pass, AccessPlan *plan)
{
    drop_unprofitable(plan);
    if (plan->shape == SHAPE_LOOP)
        plan_batches(plan, pass_enabled(pass, PASS_BATCH_LOADS));
    plan_sources(plan);
    plan_hazards(plan);
    guint legal = plan->streams->len;
    drop_unless_worthwhile(plan);
    if (plan->streams->len < legal) // fewer streams need fewer tests
        plan_hazards(plan);
    const Node *product = plan->streams->len ? plan_contraction(plan) : NULL;
    if (!product)
        return;
    plan_decline(
        plan, product,
        "a compiler might then fuse this product otherwise, or fold it, and so round differently");
    g_ptr_array_set_size(plan->streams, 0);
}

static const char *shape_name(Shape shape)
{
    return shape == SHAPE_RUN ? "run" : "loop";
}

void remark_declined(Pass *pass, const Node *site, Shape shape, const char *reason,
                     const Node *culprit)
{
    if (!reason)
        return;
    pass_remark(pass, PASS_WIDEN_LOADS, site->span, "%s left alone: %s", shape_name(shape), reason);
    if (culprit)
        pass_note(pass, culprit->span, "here");
}

static int count_streams(const AccessPlan *plan, StreamKind kind, bool stores)
{
    int count = 0;
    FOR_EACH (const Stream, stream, plan->streams)
        count += stream->kind == kind && stream->stores == stores;
    return count;
}

static int count_promoted(const AccessPlan *plan)
{
    int count = 0;
    FOR_EACH (const Stream, stream, plan->streams)
        count += stream->kind >= STREAM_CELL && !(stream->stores && stream->partner);
    return count;
}

PassId plan_pass(const AccessPlan *plan)
{
    return count_streams(plan, STREAM_WIDE, true) ? PASS_WIDEN_STORES
           : plan_has(plan, STREAM_WIDE)          ? PASS_WIDEN_LOADS
           : count_promoted(plan)                 ? PASS_PROMOTE_SCALARS
                                                  : PASS_BATCH_LOADS;
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

void remark_rewritten(Pass *pass, const Node *site, const AccessPlan *plan, const char *how)
{
    const char *shape = shape_name(plan->shape);
    const char *test = plan->separations->len ? ", if a test finds no overlap" : "";
    int loads = count_streams(plan, STREAM_WIDE, false), promoted = count_promoted(plan);
    int batches = count_streams(plan, STREAM_BATCHED, false);
    if (promoted)
        pass_remark(pass, PASS_PROMOTE_SCALARS, site->span, "%s keeps %d value%s in registers%s",
                    shape, promoted, plural(promoted), test);
    if (batches)
        pass_remark(pass, PASS_BATCH_LOADS, site->span, "loop batched: %d stream%s read ahead%s",
                    batches, plural(batches), test);
    if (plan_has(plan, STREAM_WIDE))
        pass_remark(pass, plan_pass(plan), site->span,
                    "%s widened: %d stream%s read, %d written%s%s", shape, loads, plural(loads),
                    count_streams(plan, STREAM_WIDE, true), how, test);
    FOR_EACH (const Access, access, plan->trace->accesses) {
        if (plan->reason && access->node == plan->culprit && !plan_stream_of(plan, access, false) &&
            !plan_stream_of(plan, access, true)) {
            pass_note(pass, access->node->span, "other accesses stay as they are: %s",
                      plan->reason);
            break;
        }
    }
}
