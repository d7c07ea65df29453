// Each work-item posts where its next bytes lie. Neighbouring work-items then move neighbouring
// 16-byte pieces between there and its row in local memory, so any addresses and counts will do.
// A work-item whose own tests fail posts nothing, helps the others, and then runs the wide loop.
//
// It assumes that the whole group reaches the loop together. It leaves alone loops in helper
// functions, which cannot declare local memory, and streams that go down, overlap or have gaps.
#include "passes/loops/stage.h"

#include "passes/analysis/uniformity.h"
#include "passes/edit/placement.h"
#include "passes/front/references.h"
#include "passes/loops/addresses.h"
#include "passes/loops/cost.h"

#include <inttypes.h>

enum {
    PIECE = 16,
    POINTER_BYTES = 8,
    USUAL_GROUP = 256,          // rows, unless the kernel requires a size
    PORTABLE_BUDGET = 32 << 10, // CL_DEVICE_LOCAL_MEM_SIZE is at least this
    CHOSEN_BUDGET = 48 << 10,   // for a choice that `tune` has tried on the device
};

typedef struct Stage {
    int bytes; // a step
    Pace pace;
    GPtrArray *windows; // those that are staged
    int pitch;          // pieces from one row to the next; odd, so that rows lie in different banks
    int64_t items;
    int64_t local_bytes; // with the kernel's own
} Stage;

// What a kernel's staged loops share.
typedef struct {
    const char *rows, *starts, *rounds;
    int pitch;
} Storage;

static GHashTable *storages(Unit *unit)
{
    static const char owner = 0;
    return unit_cache(unit, &owner);
}

static int64_t group_items(Decl *kernel)
{
    int64_t sizes[3];
    return function_required_group_size(kernel, sizes) ? sizes[0] * sizes[1] * sizes[2]
                                                       : USUAL_GROUP;
}

static int window_pieces(const Window *window, Pace pace)
{
    return (int)(step_size(window, pace) / PIECE);
}

static Stage *lay_out(WideLoop *loop, int bytes)
{
    FastPath *path = loop->path;
    Decl *kernel = node_function(loop->node);
    Stage *stage = ARENA_NEW(path->arena, Stage);
    *stage = (Stage){.bytes = bytes,
                     .pace = loop_pace(path->plan, bytes),
                     .windows = arena_list(path->arena),
                     .items = group_items(kernel)};
    FOR_EACH (Window, window, path->wide) {
        const Stream *stream = window->stream;
        if (stream->space != SPACE_GLOBAL || !stream_is_dense(stream, stage->pace) ||
            step_size(window, stage->pace) > WIDEST_STEP || stream_is_shared(stream))
            continue;
        g_ptr_array_add(stage->windows, window);
        stage->pitch = MAX(stage->pitch, window_pieces(window, stage->pace) | 1);
    }
    stage->local_bytes = stage->items * (stage->pitch * PIECE + POINTER_BYTES) + PIECE;
    FOR_EACH (const Decl, local, kernel->locals) {
        if (local->kind == DECL_VARIABLE && local->type->space == SPACE_LOCAL)
            stage->local_bytes += (local->type->size + PIECE - 1) / PIECE * PIECE;
    }
    return stage;
}

const char *preferred_stage(WideLoop *loop)
{
    return lay_out(loop, 128)->local_bytes <= PORTABLE_BUDGET ? STAGED "128" : STAGED "64";
}

static const char *kernel_obstacle(Pass *pass, Decl *kernel)
{
    if (!kernel->is_kernel || function_calls_to(kernel)->len)
        return "it is in a function that others call, which cannot declare local memory";
    const Node *body = function_body(kernel);
    if (!body->starts_in_text ||
        pass_protected(pass, (Span){body->span.source, body->span.begin, block_start(body)}))
        return "the start of the kernel, where local memory is declared, cannot be edited";
    FOR_EACH (const Decl, parameter, kernel->parameters) {
        if (parameter->type->kind == TYPE_POINTER && parameter->type->element->space == SPACE_LOCAL)
            return "the host sizes the kernel's local memory, so the room left is unknown";
    }
    return NULL;
}

// Who reaches the loop, and how much local memory there is, depend on all of the kernel.
static const char *assume_kernel(FastPath *path, Decl *kernel)
{
    assume_function(path->assumptions, kernel);
    Guard guard = assumptions_guard(path->assumptions);
    if (guard.obstacle)
        return guard.obstacle;
    path->guard = guard;
    return NULL;
}

static const char *stage_obstacle(WideLoop *loop, const Stage *stage, int budget)
{
    Decl *kernel = node_function(loop->node);
    const char *obstacle = kernel_obstacle(loop->path->pass, kernel);
    if (obstacle)
        return obstacle;

    if (plan_has(loop->path->plan, STREAM_BATCHED))
        return "it also has loads that are batched";
    if (!stage->windows->len)
        return "no stream goes up through a work-item's own global bytes without gaps";
    if (reach_agreement(loop->node).level != UNIFORM)
        return "some work-items of a group may not reach it, and it needs barriers";
    if (stage->local_bytes > budget)
        return arena_printf(loop->path->arena,
                            "the kernel would need %" PRId64
                            " bytes of local memory, and the budget is %d",
                            stage->local_bytes, budget);
    return assume_kernel(loop->path, kernel);
}

void plan_stage(WideLoop *loop, int bytes)
{
    Pass *pass = loop->path->pass;
    bool is_chosen = !pass_enabled(pass, PASS_STAGE_LOCAL) ||
                     !g_str_equal(loop->site->choice, preferred_stage(loop));
    const Stage *stage = lay_out(loop, bytes);
    const char *obstacle = stage_obstacle(loop, stage, is_chosen ? CHOSEN_BUDGET : PORTABLE_BUDGET);
    if (obstacle) {
        pass_remark(pass, PASS_STAGE_LOCAL, loop->node->span, "loop not staged: %s", obstacle);
        return;
    }
    loop->stage = stage;
}

static Storage *storage_for(WideLoop *loop)
{
    Unit *unit = loop->path->pass->unit;
    Decl *kernel = node_function(loop->node);
    Storage *storage = g_hash_table_lookup(storages(unit), kernel);
    if (!storage) {
        storage = ARENA_NEW(unit->arena, Storage);
        storage->rows = loop_fresh_name(loop, "rows");
        storage->starts = loop_fresh_name(loop, "starts");
        storage->rounds = loop_fresh_name(loop, "rounds");
        g_hash_table_insert(storages(unit), kernel, storage);
    }
    return storage;
}

void keep_stage(WideLoop *loop)
{
    const Stage *stage = loop->stage;
    Storage *storage = storage_for(loop);
    storage->pitch = MAX(storage->pitch, stage->pitch);
    pass_remark(loop->path->pass, PASS_STAGE_LOCAL, loop->node->span,
                "loop staged: %d bytes a step, for groups of up to %" PRId64
                "; the kernel needs %" PRId64 " bytes of local memory",
                stage->bytes, stage->items, stage->local_bytes);
}

// Leaves the count at 0 for a work-item that cannot take part.
static void add_entry(WideLoop *loop)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    Pace pace = loop->stage->pace;
    GPtrArray *all = arena_list(path->arena);
    pace.least = pace.least_unaligned = MAX(pace.least, pace.step);
    add_count_tests(path, all, pace);
    add_value_tests(path, all);
    lines_add(lines, "int %s;", path->count);
    lines_add(lines, "if (!(%s))\n%s%s = 0;", arena_join(path->arena, " && ", all), lines->level,
              path->count);
    FOR_EACH (const Window, window, path->windows)
        lines_add(lines, "%s%s = %s ? %s : 0;", window_pointer_type(path, window), window->start,
                  path->count, spell_start(path, window));
    lines_add(lines, "if (!(%s))\n%s%s = 0;", spell_aligned(loop, loop->stage->windows),
              lines->level, path->count);
}

static void add_round(WideLoop *loop, const Storage *storage)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const Stage *stage = loop->stage;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    FOR_EACH (const Window, window, path->wide)
        add_words(lines, window, step_size(window, stage->pace));
    FOR_EACH (const Window, window, stage->windows) {
        const char *here = arena_printf(path->arena, "%s_here", window->start);
        lines_add(lines, "__global uchar *%s = %s >= %d ? (__global uchar *)%s : 0;", here,
                  path->count, stage->pace.step, window->start);
        char *list = arena_printf(path->arena, "%s, %d, %s, %s, %d, %s", window->words,
                                  window_pieces(window, stage->pace), here, storage->rows,
                                  stage->pitch, storage->starts);
        g_ptr_array_add(arguments, list);
        if (window->loads)
            lines_add(lines, "clrw_gather(%s);", list);
    }
    lines_add(lines, "if (%s >= %d) {", path->count, stage->pace.step);
    add_trace(loop);
    add_cell_loads(path, lines);
    FOR_EACH (const Window, window, path->wide) {
        if (window->loads && !g_ptr_array_find(stage->windows, window, NULL))
            add_transfer(loop, window, false, stage->pace, NULL);
    }
    add_step(loop, stage->pace, false);
    FOR_EACH (const Window, window, path->wide) {
        if (window->stores && !g_ptr_array_find(stage->windows, window, NULL))
            add_transfer(loop, window, true, stage->pace, NULL);
    }
    add_cell_stores(path, lines);
    add_advance(loop, arena_printf(path->arena, "%d", stage->pace.step));
    FOR_EACH (const Window, window, path->windows) {
        const Stream *source = window->stream->source;
        if (source) // the next round loads it again
            lines_add(lines, "%s += %" PRId64 ";", window->start,
                      stream_distance(source, stage->pace.step));
    }
    lines_add(lines, "%s -= %d;", path->count, stage->pace.step);
    lines_add(lines, "}");
    FOR_EACH (const Window, window, stage->windows) {
        if (window->stores)
            lines_add(lines, "clrw_scatter(%s);", (const char *)arguments->pdata[window_index]);
    }
}

void add_staged(WideLoop *loop)
{
    FastPath *path = loop->path;
    Lines *lines = &loop->lines;
    const Stage *stage = loop->stage;
    const Storage *storage = storage_for(loop);

    GPtrArray *group_tests = arena_list(path->arena);

    g_ptr_array_add(group_tests,
                    arena_printf(path->arena, "clrw_items() <= %" PRId64, stage->items));
    add_guarded(loop, "if (", group_tests, ") {");
    add_entry(loop);
    const char *left = loop_fresh_name(loop, "left");
    lines_add(lines, "#pragma unroll 1\nfor (int %s = clrw_most(%s / %d, &%s); %s > 0; %s--) {",
              left, path->count, stage->pace.step, storage->rounds, left, left);
    add_round(loop, storage);
    lines_add(lines, "}");
    lines_add(lines, "}");
}

void declare_stage(Pass *pass, Decl *kernel)
{
    const Storage *storage = g_hash_table_lookup(storages(pass->unit), kernel);
    if (!storage || !storage->pitch)
        return;
    const Node *body = function_body(kernel);
    const char *level = layout_level(body);
    unsigned offset = block_start(body);
    int64_t items = group_items(kernel);
    edits_insert(pass->edits, offset,
                 arena_printf(pass->unit->arena,
                              "\n#if %s\n%s__local uint4 %s[%" PRId64 " * %d];\n"
                              "%s__global uchar *__local %s[%" PRId64 "];\n"
                              "%s__local int %s;\n#endif%s",
                              pass_switch(pass, SWITCH_GPU), level, storage->rows, items,
                              storage->pitch, level, storage->starts, items, level, storage->rounds,
                              layout_ends_line(body->span.source, offset) ? "" : "\n"));
}
