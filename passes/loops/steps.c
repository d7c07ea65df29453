// The fast path of a counted loop: it loads a step's elements, runs its iterations, and stores.
//
// Aligned streams take whole steps, which need no shifts and no tests of what is left. The others,
// and what is left, take half the step: shifts would otherwise need so many registers that even the
// short loops, which never come here, would lose occupancy. One text serves for all tiers:
// CLRW_TIERS is a loop over them, which the compiler unrolls.
#include "passes/loops/addresses.h"
#include "passes/loops/wide_loop.h"

#include <inttypes.h>

// The bytes that a window covers in this many iterations.
static int64_t window_size(const Window *window, int iterations)
{
    const Stream *stream = window->stream;
    return stream->span + ABS(stream_distance(stream, iterations - stream->period));
}

int64_t step_size(const Window *window, Pace pace)
{
    return MAX(window_size(window, pace.step), ABS(stream_distance(window->stream, pace.step)));
}

// constant + the bytes that a wide stream moves in `iterations`
static const char *spell_distance(const WideLoop *loop, const Stream *stream, int64_t constant,
                                  const char *iterations)
{
    Arena *arena = loop->path->arena;
    if (stream->period > 1)
        iterations = arena_printf(arena, "(%s / %d)", iterations, stream->period);
    return spell_scaled(arena, constant, stream->stride, iterations);
}

// Narrow elements would take a register each, so only a granule of them is unpacked at a time.
static int unpacked_iterations(const FastPath *path, Pace pace)
{
    FOR_EACH (const Window, window, path->wide) {
        if (pace.granule > 1 || (window->stores && window->stream->align < 4))
            return pace.granule;
    }
    return pace.step;
}

static void add_transfers(WideLoop *loop, Pace pace, int iterations, bool stores)
{
    FOR_EACH (const Window, window, loop->path->wide) {
        const Stream *stream = window->stream;
        int64_t size = window_size(window, iterations);
        const char *place =
            iterations == pace.step
                ? "0"
                : spell_distance(loop, stream, MAX(-stream->stride, 0) * (pace.step - iterations),
                                 loop->at);
        if (stores && window->stores)
            add_pack(&loop->lines, window, size, place);
        else if (!stores && window->loads)
            add_unpack(&loop->lines, window, size, place);
        else if (!stores)
            add_elements(&loop->lines, window, size);
    }
}

void add_step(WideLoop *loop, Pace pace, bool may_stop)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    int iterations = unpacked_iterations(path, pace);
    bool is_whole = iterations == pace.step;
    const char *index = is_whole ? loop->iteration : loop->at;
    const char *stop =
        may_stop ? arena_printf(path->arena, "CLRW_ENDS(%s, %s)", index, path->count) : NULL;
    Position position = {
        loop->iteration, iterations,
        is_whole ? index : arena_printf(path->arena, "%s + %s", loop->at, loop->iteration), NULL};
    replace_accesses(path, position);
    if (!is_whole) {
        lines_add(lines, "CLRW_UNROLLED for (int %s = 0; %s < %d; %s += %d) {", index, index,
                  pace.step, index, iterations);
        if (stop)
            lines_add(lines, "if (%s) break;", stop);
        add_seam(loop, index, iterations, pace.step);
    }
    add_transfers(loop, pace, iterations, false);
    add_iterations(loop, iterations, is_whole ? stop : NULL, spell_carries(path, position));
    add_transfers(loop, pace, iterations, true);
    if (!is_whole)
        lines_add(lines, "}");
}

void add_transfer(WideLoop *loop, const Window *window, bool stores, Pace pace, const char *behind)
{
    FastPath *path = loop->path;
    const Stream *stream = window->stream;
    int64_t stride = stream->stride, span = stream->span;
    const char *from = spell_scaled(path->arena, 0, behind ? -1 : 0, behind);
    const char *to = spell_distance(loop, stream, span - stride, path->count);
    if (stride < 0) {
        from = spell_distance(loop, stream, -stride, path->count);
        to = spell_scaled(path->arena, span, behind != NULL, behind);
    }
    lines_add(&loop->lines, "clrw_%s%s(%s, %" PRId64 ", %" PRId64 ", %s, %" PRId64 ", %s, %s);",
              stores ? "store" : "load_", stores ? "" : window_space(window), window->words,
              step_size(window, pace), stream->align, window->start,
              MIN(stride, 0) * (pace.step - 1), from, to);
}

typedef struct {
    Pace whole, general;
    bool has_whole;
    bool is_plain;    // elements that are not aligned are loaded one by one, in a tier of their own
    const char *lead; // the variable that says when to fetch ahead, or NULL
} Tiers;

// Steps of 16 bytes are for loops that have no registers to spare.
static bool keeps_piece(const Tiers *tiers, const Window *window)
{
    return window->loads && !tiers->is_plain && stream_is_dense(window->stream, tiers->general) &&
           step_size(window, tiers->general) > 16;
}

// The arguments that the helpers' macros take for a stream that goes up without gaps.
static const char *spell_dense(WideLoop *loop, const Tiers *tiers, const Window *window)
{
    return arena_printf(loop->path->arena, "%s, %" PRId64 ", %" PRId64 ", %" PRId64 ", %s",
                        window->name, step_size(window, tiers->whole),
                        step_size(window, tiers->general), window->stream->align,
                        spell_distance(loop, window->stream, 0, loop->path->count));
}

static void add_move(WideLoop *loop, const Tiers *tiers, const Window *window, bool stores)
{
    Lines *lines = &loop->lines;
    const char *space = window_space(window), *count = loop->path->count;
    if (window->stream->kind == STREAM_BATCHED) {
        if (stores)
            lines_add(lines, "CLRW_STORE_EACH(%s, %s, %s);", window->name, window->type, count);
        else if (window->loads)
            lines_add(lines, "CLRW_LOAD_EACH_%s(%s, %s, %d, %s);", space, window->name,
                      window->type, tiers->whole.step, count);
        else
            lines_add(lines, "%s %s[%d];", window->type, window->name, tiers->whole.step);
    } else if (window->stream->kind != STREAM_WIDE) {
        return;
    } else if (tiers->is_plain) {
        lines_add(lines, "CLRW_LOAD_PLAIN_%s(%s);", space, spell_dense(loop, tiers, window));
    } else if (stores && tiers->has_whole) {
        lines_add(lines, "CLRW_STORE(%s);", spell_dense(loop, tiers, window));
    } else if (stores) {
        add_transfer(loop, window, true, tiers->general, NULL);
    } else if (keeps_piece(tiers, window) || (window->loads && tiers->has_whole)) {
        lines_add(lines, "CLRW_LOAD%s_%s(%s);", keeps_piece(tiers, window) ? "_NEXT" : "", space,
                  spell_dense(loop, tiers, window));
    } else {
        add_words(lines, window, step_size(window, tiers->whole));
        if (window->loads)
            add_transfer(loop, window, false, tiers->general, "CLRW_BEHIND");
    }
}

// Bytes have no register to spare for it.
static bool fetches_ahead(const Window *window)
{
    return window->loads && window->stream->align >= 4 && window->stream->space == SPACE_GLOBAL;
}

static void add_steps(WideLoop *loop, const Tiers *tiers)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    FOR_EACH (const Window, window, path->wide) {
        const Stream *stream = window->stream;
        if (keeps_piece(tiers, window))
            lines_add(lines, "CLRW_LOAD_FIRST_%s(%s, %" PRId64 ", %s);", window_space(window),
                      window->name, stream->align,
                      stream_distance(stream, least_count(tiers->general)) >= 16
                          ? "16"
                          : spell_distance(loop, stream, 0, path->count));
    }
    lines_add(lines, "CLRW_STEPS(%s) {", path->count);
    FOR_EACH (const Window, window, path->wide) {
        if (tiers->lead && fetches_ahead(window))
            lines_add(lines, "clrw_fetch_ahead(%s, %s, %s);", window->start,
                      spell_distance(loop, window->stream, 0, path->count), tiers->lead);
    }
    FOR_EACH (const Window, window, path->windows)
        add_move(loop, tiers, window, false);
    add_step(loop, tiers->whole, true);
    FOR_EACH (const Window, window, path->windows) {
        if (window->stores)
            add_move(loop, tiers, window, true);
    }
    add_advance(loop, "CLRW_STEP");
    lines_add(lines, "}");
}

static void add_tiers(WideLoop *loop, Pace pace)
{
    FastPath *path = loop->path;
    bool is_dense = plan_is_dense(path->plan, pace);
    Tiers tiers = {pace, is_dense ? unaligned_pace(path->plan, pace) : pace, is_dense,
                   path->wide->len && !plan_shifts(path->plan, pace), NULL};
    // A length that keeps every row aligned sends all work-items the same way.
    const char *is_whole = !is_dense ? "false"
                           : !path->wide->len
                               ? "true"
                               : arena_printf(path->arena, "%s %% %d == 0 && %s", path->count,
                                              pace.aligned, spell_aligned(loop, path->wide));
    FOR_EACH (const Window, window, path->wide) {
        if (is_dense && !tiers.lead && fetches_ahead(window)) {
            tiers.lead = loop_fresh_name(loop, "far");
            lines_add(&loop->lines, "const int %s = clrw_lead();", tiers.lead);
        }
    }
    lines_add(&loop->lines, "CLRW_TIERS(%s, %d, %d, %s, %s) {", path->count, pace.step,
              tiers.general.step, is_whole, tiers.is_plain ? "true" : "false");
    add_steps(loop, &tiers);
    lines_add(&loop->lines, "}");
}

void add_counted(WideLoop *loop)
{
    FastPath *path = loop->path;
    Pace pace = loop_pace(path->plan, loop->step_bytes);
    lines_add(&loop->lines, "int %s;", path->count);
    if (!loop->stage)
        add_short(loop, pace);
    end_setup(loop);
    // Short loops leave by the first test, so it is the cheapest.
    add_count_tests(path, loop->tests, pace);
    add_value_tests(path, loop->tests);
    add_trace(loop);
    add_starts(loop);
    add_cell_loads(path, &loop->lines);
    add_tiers(loop, pace);
    add_cell_stores(path, &loop->lines);
}
