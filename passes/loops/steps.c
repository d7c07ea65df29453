// The fast path of a counted loop: it loads a step's bytes, runs its iterations, and stores.
//
// Aligned streams with a whole number of steps need no shifts and no tests of what is left. The
// others take half the step, since their shifts would otherwise need so many registers that even
// the short loops, which never come here, would lose occupancy. One text serves as both: a loop of
// two rounds, which the compiler unrolls.
#include "passes/loops/addresses.h"
#include "passes/loops/wide_loop.h"

#include <inttypes.h>

// The bytes that a window covers in this many iterations.
static int64_t window_size(const Window *window, int iterations)
{
    return window->stream->span + ABS(window->stream->stride) * (iterations - 1);
}

int64_t step_size(const Window *window, Pace pace)
{
    return MAX(window_size(window, pace.step), ABS(window->stream->stride) * pace.step);
}

// `at` counts the step's iterations. `stop`, if given, tests it.
static void add_granules(WideLoop *loop, Pace pace, const char *at, const char *stop)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    lines_add(lines, "#pragma unroll\nfor (int %s = 0; %s < %d; %s += %d) {", at, at, pace.step, at,
              pace.granule);
    if (stop)
        lines_add(lines, "if (%s)\n%sbreak;", stop, lines->level);
    add_seam(loop, at, pace.granule, pace.step);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    FOR_EACH (const Window, window, path->windows) {
        int64_t stride = window->stream->stride, size = window_size(window, pace.granule);
        const char *place =
            spell_scaled(path->arena, MAX(-stride, 0) * (pace.step - pace.granule), stride, at);
        g_ptr_array_add(places, (void *)place);
        lines_add(lines, "%s %s[%" PRId64 "];", window->type, window->bytes, size);
        if (window->loads)
            lines_add(lines, "clrw_unpack(%s, %" PRId64 ", %s, %s);", window->bytes, size,
                      window->words, place);
    }
    add_iterations(loop, pace.granule, NULL);
    FOR_EACH (const Window, window, path->windows) {
        if (window->stores)
            lines_add(lines, "clrw_pack(%s, %s, %s, %" PRId64 ");", window->words,
                      (const char *)places->pdata[window_index], window->bytes,
                      window_size(window, pace.granule));
    }
    lines_add(lines, "}");
}

void add_whole_step(WideLoop *loop, Pace pace)
{
    add_granules(loop, pace, loop_fresh_name(loop, "at"), NULL);
}

static const char *spell_transfer(WideLoop *loop, const Window *window, const char *function,
                                  Pace pace, const char *behind)
{
    FastPath *path = loop->path;
    int64_t stride = window->stream->stride, span = window->stream->span;
    const char *from = spell_scaled(path->arena, 0, behind ? -1 : 0, behind);
    const char *to = spell_scaled(path->arena, span - stride, stride, path->count);
    if (stride < 0) {
        from = spell_scaled(path->arena, -stride, stride, path->count);
        to = spell_scaled(path->arena, span, behind != NULL, behind);
    }
    return arena_printf(path->arena, "%s(%s, %" PRId64 ", %s, %" PRId64 ", %s, %s);", function,
                        window->words, step_size(window, pace), window->start,
                        MIN(stride, 0) * (pace.step - 1), from, to);
}

void add_transfer(WideLoop *loop, const Window *window, const char *function, Pace pace,
                  const char *behind)
{
    lines_add(&loop->lines, "%s", spell_transfer(loop, window, function, pace, behind));
}

typedef struct {
    Pace whole, general;
    const char *is_whole; // the variable that tells them apart, or NULL if there is only `general`
} Tiers;

static const char *space_name(const Window *window)
{
    return window->stream->space == SPACE_GLOBAL ? "global" : "constant";
}

// Steps of 16 bytes are for loops that have no registers to spare.
static bool keeps_piece(const Tiers *tiers, const Window *window)
{
    return window->loads && stream_is_dense(window->stream, tiers->general) &&
           step_size(window, tiers->general) > 16;
}

// `whole` and `general` are statements.
static void add_either(WideLoop *loop, const Tiers *tiers, const char *whole, const char *general)
{
    Lines *lines = &loop->lines;
    if (tiers->is_whole)
        lines_add(lines, "if (%s)\n%s%s\nelse\n%s%s", tiers->is_whole, lines->level, whole,
                  lines->level, general);
    else
        lines_add(lines, "%s", general);
}

static void add_first_piece(WideLoop *loop, const Tiers *tiers, const Window *window)
{
    Lines *lines = &loop->lines;
    int64_t stride = window->stream->stride;
    const char *size = least_count(tiers->general) * stride >= 16
                           ? "16"
                           : spell_scaled(loop->path->arena, 0, stride, loop->path->count);
    lines_add(lines, "uint %s[4];", window->kept);
    if (tiers->is_whole)
        lines_add(lines, "if (!%s)", tiers->is_whole);
    lines_add(lines, "%sclrw_load_first_%s(%s, %s, %s);", tiers->is_whole ? lines->level : "",
              space_name(window), window->kept, window->start, size);
}

static void add_load(WideLoop *loop, const Tiers *tiers, const Window *window, const char *behind)
{
    FastPath *path = loop->path;
    const char *general =
        keeps_piece(tiers, window)
            ? arena_printf(path->arena, "clrw_load_next_%s(%s, %" PRId64 ", %s, %s, %s);",
                           space_name(window), window->words, step_size(window, tiers->general),
                           window->start, window->kept,
                           spell_scaled(path->arena, 0, window->stream->stride, path->count))
            : spell_transfer(loop, window, load_function(window), tiers->general, behind);
    add_either(loop, tiers,
               arena_printf(path->arena, "clrw_load_whole_%s(%s, %" PRId64 ", %s);",
                            space_name(window), window->words, step_size(window, tiers->whole),
                            window->start),
               general);
}

static void add_store(WideLoop *loop, const Tiers *tiers, const Window *window)
{
    add_either(loop, tiers,
               arena_printf(loop->path->arena, "clrw_store_whole(%s, %" PRId64 ", %s);",
                            window->words, step_size(window, tiers->whole), window->start),
               spell_transfer(loop, window, "clrw_store", tiers->general, NULL));
}

static void add_steps(WideLoop *loop, const Tiers *tiers)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const char *behind = loop_fresh_name(loop, "behind"), *at = loop_fresh_name(loop, "at");
    const char *step = arena_printf(path->arena, "%d", tiers->general.step);
    const char *stop = arena_printf(path->arena, "%s == %s", at, path->count);
    if (tiers->is_whole) {
        stop =
            arena_printf(path->arena, "!%s && (%s == %s || %s)", tiers->is_whole, at, step, stop);
        step =
            arena_printf(path->arena, "(%s ? %d : %s)", tiers->is_whole, tiers->whole.step, step);
    }
    bool looks_behind = false;
    FOR_EACH (const Window, window, path->windows) {
        if (keeps_piece(tiers, window))
            add_first_piece(loop, tiers, window);
        else
            looks_behind |= window->loads;
    }
    if (looks_behind)
        lines_add(lines, "#pragma unroll 1\nfor (int %s = 0; %s > 0; %s = 16) {", behind,
                  path->count, behind);
    else
        lines_add(lines, "#pragma unroll 1\nwhile (%s > 0) {", path->count);
    FOR_EACH (const Window, window, path->windows) {
        add_words(lines, window, step_size(window, tiers->whole));
        if (window->loads)
            add_load(loop, tiers, window, behind);
    }
    add_granules(loop, tiers->whole, at, stop);
    FOR_EACH (const Window, window, path->windows) {
        if (window->stores)
            add_store(loop, tiers, window);
    }
    add_advance(loop, step);
    lines_add(lines, "}");
}

static void add_tiers(WideLoop *loop, Pace pace)
{
    FastPath *path = loop->path;
    if (!plan_is_dense(path->plan, pace)) {
        add_steps(loop, &(Tiers){pace, pace, NULL});
        return;
    }
    const char *whole = loop_fresh_name(loop, "whole");
    lines_add(&loop->lines, "#pragma unroll\nfor (int %s = 1; %s >= 0; %s--) {", whole, whole,
              whole);
    lines_add(&loop->lines, "if (%s ? !(%s %% %d == 0 && %s) : !%s)\n%scontinue;", whole,
              path->count, pace.step, spell_aligned(loop, path->windows), path->count,
              loop->lines.level);
    add_steps(loop, &(Tiers){pace, unaligned_pace(path->plan, pace), whole});
    lines_add(&loop->lines, "}");
}

void add_counted(WideLoop *loop, GPtrArray *tests)
{
    FastPath *path = loop->path;
    Pace pace = loop_pace(path->plan, loop->step_bytes);
    lines_add(&loop->lines, "int %s;", path->count);
    bool has_short = !loop->stage && add_short(loop, pace);
    if (!loop->stage)
        replace_accesses(path, loop->iteration, pace.granule, NULL);
    // Short loops leave by the first test, so it is the cheapest. Macros come before it: under
    // others, even the count might not be safe to compute.
    GPtrArray *all = arena_list(path->arena);
    g_ptr_array_extend(all, loop->macro_tests, NULL, NULL);
    add_count_tests(path, all, pace);
    g_ptr_array_extend(all, tests, NULL, NULL);
    lines_add_tests(&loop->lines, has_short ? "} else if (" : "if (", all, ") {");
    add_trace(loop);
    add_starts(loop);
    add_tiers(loop, pace);
}
