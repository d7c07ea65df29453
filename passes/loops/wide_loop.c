#include "passes/loops/wide_loop.h"

#include "passes/analysis/effects.h"
#include "passes/loops/unroll_limit.h"

#include <inttypes.h>

enum { LONGEST_SEAM_PERIOD = 8 }; // in iterations: seams cost nothing, and many long chains add up

const char *loop_fresh_name(const WideLoop *loop, const char *stem)
{
    return edits_fresh_name(loop->path->pass->edits, stem);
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
    lines_add(&loop->lines, "if (%sclrw_zero())\n%scontinue;", period > unit ? where : "",
              loop->lines.level);
}

void add_iterations(WideLoop *loop, int iterations, const char *stop)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const Node *node = loop->node, *body = node->kids[LOOP_BODY];
    const Node *step = node->kids[node->kind == NODE_DO ? LOOP_CONDITION : LOOP_STEP];
    const char *also = "";
    if (step && !node_is_pure(step))
        also = arena_printf(path->arena, node->kind == NODE_DO ? ", (void)(%s)" : ", %s",
                            spell(&path->speller, step));
    lines_add(lines, "#pragma unroll\nfor (int %s = 0; %s < %d; %s++%s) {", loop->iteration,
              loop->iteration, iterations, loop->iteration, also);
    if (stop)
        lines_add(lines, "if (%s)\n%sbreak;", stop, lines->level);
    add_seam(loop, loop->iteration, 1, iterations);
    if (node->kind != NODE_DO)
        add_condition(loop);
    lines_add_code(lines, 0, spell_contents(&path->speller, body));
    lines_add(lines, "}");
}

void add_advance(WideLoop *loop, const char *iterations)
{
    FastPath *path = loop->path;
    lines_add(&loop->lines, "%s -= %s;", path->count, iterations);
    FOR_EACH (const Window, window, path->windows) {
        if (window->stream->stride == 1)
            lines_add(&loop->lines, "%s += %s;", window->start, iterations);
        else
            lines_add(&loop->lines, "%s += %" PRId64 " * %s;", window->start,
                      window->stream->stride, iterations);
    }
}

void add_starts(WideLoop *loop)
{
    FOR_EACH (const Window, window, loop->path->windows)
        lines_add(&loop->lines, "%s%s = %s;", window_pointer_type(loop->path, window),
                  window->start, spell_start(loop->path, window));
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
