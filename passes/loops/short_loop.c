// The iterations of a loop that is too short to widen. It would pay for the test of its length, and
// gain nothing. So it runs in a form that is cheaper than the compiler's own: where that finishes
// with a loop of single iterations, this has straight code.
#include "passes/analysis/estimates.h"

#include "passes/loops/unroll_limit.h"
#include "passes/loops/wide_loop.h"

#include <string.h>

enum { LIGHT_ITERATION = 200 }; // in nodes: beside more, one test does not show

static bool is_constant(const Linear *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        int64_t likely;
        if (!atom->has_likely &&
            !(atom->kind == ATOM_VARIABLE && variable_likely_value(atom->decl, &likely)))
            return false;
    }
    return true;
}

static bool takes_one_narrow_element(const AccessPlan *plan)
{
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->kind == STREAM_WIDE && stream->align < 4 && ABS(stream->stride) > stream->align)
            return false;
    }
    return plan_has_narrow_stream(plan) && widest_stride(plan) <= 4;
}

static bool pays(const WideLoop *loop, const Linear *gap)
{
    const Trace *trace = loop->path->plan->trace;
    // Wider iterations hide the test, and lose when branches keep their loads from overlapping.
    return takes_one_narrow_element(loop->path->plan) && !trace->uncounted &&
           trace->cost <= LIGHT_ITERATION && !is_constant(gap) &&
           unroll_limit(loop->node, 4) == 4 && !loop_indexes_private_array(loop->node);
}

void add_short(WideLoop *loop, Pace pace)
{
    FastPath *path = loop->path;

    const Trace *trace = path->plan->trace;
    const Linear *gap = limit_gap(path, trace->limits->pdata[0]);
    if (!gap || !gap_counts_iterations(trace) || !pays(loop, gap))
        return;
    // Lengths that neither this nor the fast path takes would split a warp three ways. Where all
    // have one length, the test can be shorter.
    if (estimate_is_shared(linear_estimate(gap, 0)))
        pace.least_unaligned = pace.least;
    GPtrArray *tests = arena_list(path->arena);
    if (!add_shortness_tests(path, tests, pace))
        return;
    add_guarded(loop, "if (", tests, ") {");
    const char *step = spell_step(loop);
    add_body(loop,
             arena_printf(path->arena, "CLRW_FEW(%s, (%s))", path->count,
                          *step ? step + strlen(", ") : "(void)0"),
             0, NULL);
    add_condition(loop);
    lines_add(&loop->lines, "} else");
}
