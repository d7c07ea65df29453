// Chooses how many iterations a step takes, within a budget of registers, and how long a loop must
// be to enter its fast path. The figures behind these rules are in docs/speed.md.
#include "passes/loops/pace.h"

#include "passes/analysis/control.h"
#include "passes/analysis/estimates.h"
#include "passes/loops/cost.h"

enum {
    REGISTER = 4,
    UNROLLED_COST = 3000, // what a step's iterations may add up to, in nodes
    LEAST_STORED_BYTES = 12,
    LEAST_UNALIGNED_BYTES = 48,
    LEAST_UNALIGNED_PAIR_BYTES = 160, // two streams in small steps evict each other from the cache
    LEAST_ELEMENTS = 8,
    LEAST_UNALIGNED_ELEMENTS = 64,
    // Bytes of registers for a step's elements. The first keeps a typical kernel within 32
    // registers.
    STEP_BUDGET = 64,
    ROOMY_STEP_BUDGET = 128,
    LONG_LOOP_BUDGET = 256,
    LONG_LOOP = 128,
};

int64_t stream_distance(const Stream *stream, int iterations)
{
    return stream->stride * (iterations / stream->period);
}

static int64_t held_bytes(const Stream *stream)
{
    return stream->kind == STREAM_BATCHED ? MAX(stream->span, REGISTER) : ABS(stream->stride);
}

int64_t widest_stride(const AccessPlan *plan)
{
    int64_t widest = 0;
    FOR_EACH (const Stream, stream, plan->streams)
        widest = MAX(widest, held_bytes(stream));
    return widest ? widest : WIDEST_ACCESS;
}

static int64_t narrowest_element(const AccessPlan *plan)
{
    int64_t narrowest = REGISTER;
    FOR_EACH (const Stream, stream, plan->streams)
        narrowest = MIN(narrowest, stream->kind == STREAM_WIDE ? stream->align : REGISTER);
    return narrowest;
}

bool plan_has_narrow_stream(const AccessPlan *plan)
{
    return narrowest_element(plan) < REGISTER;
}

static int least_unaligned_bytes(const AccessPlan *plan)
{
    int own = 0;
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->stores) // these gain from the start
            return 0;
        own += !stream_is_shared(stream);
    }
    if (!plan_has_narrow_stream(plan))
        return LEAST_UNALIGNED_ELEMENTS * REGISTER;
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
    int widest = (int)widest_stride(plan), fewest = 0;
    Pace pace = {.step = 1, .granule = 1, .aligned = 1, .least = divide_up(LEAST_BYTES, widest)};
    while (2 * pace.step * widest <= bytes)
        pace.step *= 2;
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->kind != STREAM_WIDE)
            continue;
        int stride = (int)ABS(stream->stride);
        while (ABS(stream_distance(stream, pace.granule)) < REGISTER)
            pace.granule *= 2;
        while (pace.aligned < stream->period || stream_distance(stream, pace.aligned) % 16)
            pace.aligned *= 2;
        // Whole multiples of 16 bytes keep an aligned stream aligned.
        while (ABS(stream_distance(stream, pace.step)) < 16 ||
               (stream_distance(stream, pace.step) % 16 && 2 * pace.step * widest <= WIDEST_STEP))
            pace.step *= 2;
        // The gaps within a window are read only by later iterations.
        fewest = MAX(fewest, ((int)stream->span / stride + 1) * stream->period);
        if (stream->stores)
            pace.least = MIN(pace.least, divide_up(LEAST_STORED_BYTES, stride));
    }
    if (!plan_has_narrow_stream(plan))
        pace.least = LEAST_ELEMENTS;
    pace.least = MAX(pace.least, divide_up(fewest, pace.granule) * pace.granule);
    pace.least_unaligned = MAX(pace.least, divide_up(least_unaligned_bytes(plan), widest));
    if (pace.least * widest % 16) // its multiples would not keep records aligned
        pace.least = pace.least_unaligned;
    return pace;
}

bool plan_shifts(const AccessPlan *plan, Pace pace)
{
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->kind == STREAM_WIDE && stream->stores)
            return true;
    }
    return plan_has_narrow_stream(plan) || !plan_is_dense(plan, pace);
}

bool stream_is_dense(const Stream *stream, Pace pace)
{
    return stream->kind == STREAM_WIDE && stream->span == stream->stride &&
           stream_distance(stream, pace.step) % 16 == 0;
}

bool plan_is_dense(const AccessPlan *plan, Pace pace)
{
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->kind == STREAM_WIDE && !stream_is_dense(stream, pace))
            return false;
    }
    return true;
}

Pace unaligned_pace(const AccessPlan *plan, Pace pace)
{
    Pace half = pace;
    half.step = MAX(pace.step / 2, 1);
    int64_t bytes = 0;
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->kind == STREAM_WIDE && stream_distance(stream, half.step) < 16)
            return pace;
        bytes += stream_distance(stream, pace.step);
    }
    // Where the aligned step is past 32 registers already, there is nothing left to save.
    return plan_has_narrow_stream(plan) && plan->streams->len > 1 && bytes > 64 ? pace : half;
}

static bool has_one_stream_only(const AccessPlan *plan)
{
    FOR_EACH (const Access, access, plan->trace->accesses) {
        bool is_fixed = value_is_steady(access->address) && !access->writes;
        if (!is_fixed && !stream_has(plan->streams->pdata[0], access))
            return false;
    }
    return plan->streams->len == 1;
}

static int64_t step_bytes(const AccessPlan *plan, int bytes)
{
    int64_t held = 0;
    FOR_EACH (const Stream, stream, plan->streams)
        held += stream->stores && stream->partner && stream->align > 1 ? 0 : held_bytes(stream);
    return held * loop_pace(plan, bytes).step;
}

// Registers cost only where the loop turns out short, and the kernel then waits on its launch of
// many work-items.
static int step_budget(const AccessPlan *plan)
{
    const Node *loop = plan->trace->counter->node;
    const Limit *limit = trace_main_limit(plan->trace);
    int64_t bound;
    if (limit && limit->high_node && node_likely_value(limit->high_node, &bound) &&
        bound >= LONG_LOOP && estimate_is_shared(linear_estimate(limit->low, 0)))
        return LONG_LOOP_BUDGET;
    FOR_EACH (const Access, access, plan->trace->accesses) {
        if (access->writes && !plan_stream_of(plan, access, true))
            return 3 * STEP_BUDGET / 4; // its address takes registers too
    }
    return node_repeater(loop) && plan_has(plan, STREAM_CELL) ? ROOMY_STEP_BUDGET : STEP_BUDGET;
}

int preferred_step_bytes(const AccessPlan *plan)
{
    int bytes = WIDEST_STEP, budget = step_budget(plan), fewest = 2 * WIDEST_ACCESS;
    if (!plan_has(plan, STREAM_WIDE))
        fewest = WIDEST_ACCESS;
    // Less than a cache sector of a stream would be fetched twice.
    if (plan_has_narrow_stream(plan) && widest_stride(plan) > narrowest_element(plan))
        fewest *= 2;
    if (narrowest_element(plan) == 1) {
        bytes = has_one_stream_only(plan) && plan_is_dense(plan, loop_pace(plan, 64)) ? 64 : 32;
        budget = STEP_BUDGET + STEP_BUDGET / 2;
        fewest = WIDEST_ACCESS;
    }
    while (bytes > fewest && step_bytes(plan, bytes) > budget)
        bytes /= 2;
    while (bytes > WIDEST_ACCESS &&
           loop_pace(plan, bytes).step * iteration_cost(plan) > UNROLLED_COST)
        bytes /= 2;
    return bytes;
}
