#include "passes/loops/wide_loop.h"

#include "passes/analysis/effects.h"
#include "passes/loops/addresses.h"
#include "passes/loops/unroll_limit.h"

#include <inttypes.h>

// In iterations: seams cost nothing, and many long chains add up.
enum { LONGEST_SEAM_PERIOD = 8 };

const char *loop_fresh_name(const WideLoop *loop, const char *stem)
{
    return edits_fresh_name(loop->path->pass->edits, stem);
}

void end_setup(WideLoop *loop)
{
    loop->setup = lines_text(&loop->lines);
    loop->lines = lines_new(loop->node);
}

void add_guarded(WideLoop *loop, const char *open, const GPtrArray *tests, const char *close)
{
    Guard guard = {.tests = loop->macro_tests, .run_tests = (GPtrArray *)tests};
    lines_add(&loop->lines, "%s%s%s", open, guard_test(loop->path->arena, guard), close);
}

void add_trace(WideLoop *loop)
{
    const char *trace = pass_trace(loop->path->pass, loop->site);
    if (trace)
        lines_add(&loop->lines, "%s", trace);
}

static bool is_limit(const WideLoop *loop, const Node *test)
{
    FOR_EACH (const Limit, limit, loop->path->plan->trace->limits) {
        if (limit->test == test)
            return true;
    }
    return false;
}

void add_condition(WideLoop *loop)
{
    FastPath *path = loop->path;
    FOR_EACH (const Node, test, condition_tests(path->arena, loop->node->kids[LOOP_CONDITION])) {
        if (!is_limit(loop, test) && loop->exit_label)
            lines_add(&loop->lines, "if (!(%s))\n%sgoto %s;", spell(&path->speller, test),
                      loop->lines.level, loop->exit_label);
        else if (!node_is_pure(test))
            lines_add(&loop->lines, "(void)(%s);", spell(&path->speller, test));
    }
}

void add_seam(WideLoop *loop, const char *index, int unit, int iterations)
{
    int chain = unroll_limit(loop->node, iterations);
    if (chain == iterations || chain < unit) // the loop over single iterations then has the seams
        return;
    int period = unit;
    while (2 * period <= MIN(chain, LONGEST_SEAM_PERIOD))
        period *= 2;
    const char *where =
        arena_printf(loop->path->arena, "%s %% %d == %d && ", index, period, period - unit);
    lines_add(&loop->lines, "if (%sclrw_zero()) continue;", period > unit ? where : "");
}

const char *spell_step(WideLoop *loop)
{
    const Node *node = loop->node;
    const Node *step = node->kids[node->kind == NODE_DO ? LOOP_CONDITION : LOOP_STEP];
    if (!step || node_is_pure(step))
        return "";
    return arena_printf(loop->path->arena, node->kind == NODE_DO ? ", (void)(%s)" : ", %s",
                        spell(&loop->path->speller, step));
}

void add_body(WideLoop *loop, const char *header, int iterations, const char *stop)
{
    Lines *lines = &loop->lines, outer = *lines;
    const Node *body = loop->node->kids[LOOP_BODY];
    *lines = lines_new(loop->node);
    if (stop)
        lines_add(lines, "if (%s) break;", stop);
    if (iterations)
        add_seam(loop, loop->iteration, 1, iterations);
    if (loop->node->kind != NODE_DO)
        add_condition(loop);
    bool is_bare = !lines->lines->len && body->kind == NODE_EXPRESSION && body->starts_in_text;
    lines_add_code(lines, 0, spell_contents(&loop->path->speller, body));
    const char *contents = lines_text(lines);
    *lines = outer;
    lines_add(lines, "%s%s", header, is_bare ? "" : " {");
    lines_add_code(lines, is_bare, contents);
    if (!is_bare)
        lines_add(lines, "}");
}

void add_iterations(WideLoop *loop, int iterations, const char *stop, const char *carries)
{
    const char *i = loop->iteration;
    add_body(loop,
             arena_printf(loop->path->arena, "CLRW_UNROLLED for (int %s = 0; %s < %d; %s%s++%s)", i,
                          i, iterations, carries, i, spell_step(loop)),
             iterations, stop);
}

void add_advance(WideLoop *loop, const char *iterations)
{
    Arena *arena = loop->path->arena;
    FOR_EACH (const Window, window, loop->path->windows) {
        const Stream *stream = window->stream;
        const char *periods = stream->period > 1
                                  ? arena_printf(arena, "(%s / %d)", iterations, stream->period)
                                  : iterations;
        if (stream->kind == STREAM_BATCHED)
            lines_add(&loop->lines, "%s += %s * %s_pitch;", window->start, periods, window->name);
        else if (stream->kind == STREAM_WIDE)
            lines_add(&loop->lines, "%s += %s;", window->start,
                      spell_scaled(arena, 0, stream->stride, periods));
    }
}

void add_starts(WideLoop *loop)
{
    FOR_EACH (const Window, window, loop->path->windows)
        add_start(loop->path, &loop->lines, window);
}

const char *spell_aligned(WideLoop *loop, const GPtrArray *windows)
{
    Arena *arena = loop->path->arena;
    GPtrArray *addresses = arena_list(arena);
    FOR_EACH (const Window, window, windows)
        g_ptr_array_add(addresses, arena_printf(arena, "(size_t)%s", window->start));
    return arena_printf(arena, windows->len > 1 ? "(%s) %% 16 == 0" : "%s %% 16 == 0",
                        arena_join(arena, " | ", addresses));
}
