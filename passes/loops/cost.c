// The figures behind these rules are in docs/speed.md.
#include "passes/loops/cost.h"

#include "passes/analysis/estimates.h"

enum {
    COALESCED_STRIDE = 4,  // up to this, a warp's byte loads already share one or two cache lines
    UNROLLED_COST = 3000,  // what a step's iterations may add up to, in nodes
    HEAVY_ITERATION = 600, // a byte: arithmetic, not loads, sets the pace
    LEAST_STORED_BYTES = 12,
    LEAST_UNALIGNED_BYTES = 48,
    LEAST_UNALIGNED_PAIR_BYTES = 160, // two streams in small steps evict each other from the cache
    WIDEST_STEP = 128,
};

int64_t widest_stride(const AccessPlan *plan)
{
    int64_t widest = 1;
    FOR_EACH (const Stream, stream, plan->streams)
        widest = MAX(widest, ABS(stream->stride));
    return widest;
}

void drop_unprofitable(AccessPlan *plan)
{
    bool is_heavy =
        plan->shape != SHAPE_RUN && plan->trace->cost > HEAVY_ITERATION * widest_stride(plan);
    for (guint i = plan->streams->len; i-- > 0;) {
        Stream *stream = plan->streams->pdata[i];
        const Node *first = ((const Access *)stream->members->pdata[0])->node;
        Estimate estimate = linear_estimate(stream->base, 0);
        if (estimate.spacing == SPACING_CONSTANT && estimate.stride &&
            ABS(estimate.stride) <= COALESCED_STRIDE)
            plan_drop(
                plan, stream, first,
                "neighbouring work-items access neighbouring bytes, which a GPU already combines");
        else if (is_heavy)
            plan_drop(plan, stream, first,
                      "it computes so much for each byte that wider accesses would not show");
    }
}

static int least_unaligned_bytes(const AccessPlan *plan)
{
    int own = 0;
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->stores) // these gain from the start
            return 0;
        own += !stream_is_shared(stream);
    }
    return own > 1 && widest_stride(plan) == 1 ? LEAST_UNALIGNED_PAIR_BYTES : LEAST_UNALIGNED_BYTES;
}

static int divide_up(int dividend, int divisor)
{
    return (dividend + divisor - 1) / divisor;
}

int least_count(Pace pace)
{
    return pace.least / pace.granule * pace.granule;
}

Pace loop_pace(const AccessPlan *plan, int bytes)
{
    int widest = (int)widest_stride(plan);
    Pace pace = {.step = 1, .granule = 1, .least = divide_up(LEAST_BYTES, widest)};
    int fewest = 0;
    while (2 * pace.step * widest <= bytes)
        pace.step *= 2;
    FOR_EACH (const Stream, stream, plan->streams) {
        int stride = (int)ABS(stream->stride);
        while (pace.granule * stride < 4)
            pace.granule *= 2;
        // Whole multiples of 16 bytes keep an aligned stream aligned.
        while (pace.step * stride < 16 ||
               (pace.step * stride % 16 && 2 * pace.step * widest <= WIDEST_STEP))
            pace.step *= 2;
        // The gaps within a window are read only by later iterations.
        fewest = MAX(fewest, (int)stream->span / stride + 1);
        if (stream->stores)
            pace.least = MIN(pace.least, divide_up(LEAST_STORED_BYTES, stride));
    }
    pace.least = MAX(pace.least, divide_up(fewest, pace.granule) * pace.granule);
    pace.least_unaligned = MAX(pace.least, divide_up(least_unaligned_bytes(plan), widest));
    if (pace.least * widest % 16) // its multiples would not keep records aligned
        pace.least = pace.least_unaligned;
    return pace;
}

bool stream_is_dense(const Stream *stream, Pace pace)
{
    return stream->span == stream->stride && stream->stride * pace.step % 16 == 0 &&
           stream->stride * pace.step <= WIDEST_STEP;
}

bool plan_is_dense(const AccessPlan *plan, Pace pace)
{
    FOR_EACH (const Stream, stream, plan->streams) {
        if (!stream_is_dense(stream, pace))
            return false;
    }
    return true;
}

bool stream_is_shared(const Stream *stream)
{
    Estimate estimate = linear_estimate(stream->base, 0);
    return estimate.spacing == SPACING_CONSTANT && !estimate.stride;
}

Pace unaligned_pace(const AccessPlan *plan, Pace pace)
{
    Pace half = pace;
    half.step /= 2;
    int64_t bytes = 0;
    FOR_EACH (const Stream, stream, plan->streams) {
        if (half.step * stream->stride < 16)
            return pace;
        bytes += pace.step * stream->stride;
    }
    // Where the aligned step is past 32 registers already, there is nothing left to save.
    return plan->streams->len > 1 && bytes > 64 ? pace : half;
}

static bool has_one_stream_only(const AccessPlan *plan)
{
    FOR_EACH (const Access, access, plan->trace->accesses) {
        bool is_fixed = linear_is_exact(access->address) && !access->writes &&
                        !linear_scale_of(access->address, plan->trace->counter);
        if (!is_fixed && !stream_has(plan->streams->pdata[0], access))
            return false;
    }
    return plan->streams->len == 1;
}

int preferred_step_bytes(const AccessPlan *plan)
{
    // What keeps a typical kernel within 32 registers.
    int bytes = has_one_stream_only(plan) && plan_is_dense(plan, loop_pace(plan, 64)) ? 64 : 32;
    while (bytes > 16 && loop_pace(plan, bytes).step * plan->trace->cost > UNROLLED_COST)
        bytes /= 2;
    return bytes;
}
