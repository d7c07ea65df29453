#include "passes/loops/windows.h"

#include "passes/loops/addresses.h"

#include <inttypes.h>

static void assume_plan(FastPath *path, Node *const *statements, int count)
{
    for (int i = 0; i < count; i++)
        assume_code(path->assumptions, statements[i]);
    FOR_EACH (const Atom, atom, path->plan->atoms) {
        if (!atom->node)
            continue;
        FOR_EACH_NODE (node, (Node *)atom->node) {
            if (node_is_free_number(node))
                assume_number_type(path->assumptions, node);
        }
    }
}

const char *type_name(Arena *arena, const Type *type)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    static const char *const floats[] = {[2] = "half", [4] = "float", [8] = "double"};
    if (type->kind == TYPE_VECTOR)
        return arena_printf(arena, "%s%d", type_name(arena, type->element), (int)type->count);
    if (type->kind == TYPE_INTEGER)
        return arena_printf(arena, "%s%s", type->is_signed ? "" : "u", integers[type->size]);
    return type->kind == TYPE_FLOAT ? floats[type->size] : type_unqualified(arena, type);
}

static const char *stream_name(const Stream *stream)
{
    return stream->root->decl ? stream->root->decl->name : "memory";
}

static void add_window(FastPath *path, const Stream *stream)
{
    static const char *const suffixes[] = {[STREAM_WIDE] = "part",
                                           [STREAM_BATCHED] = "batch",
                                           [STREAM_CELL] = "cell",
                                           [STREAM_CARRIED] = "last"};
    Arena *arena = path->arena;
    const Stream *store = stream->stores ? stream : stream->partner;
    const char *name =
        edits_fresh_name(path->pass->edits,
                         arena_printf(arena, "%s_%s", stream_name(stream), suffixes[stream->kind]));
    Window *window = ARENA_NEW(arena, Window);
    *window = (Window){.stream = stream,
                       .loads = !stream->stores,
                       .stores = store != NULL,
                       .is_optional = store && store->is_optional,
                       .name = name,
                       // Without an extension, no variable can be a half.
                       .type = !stream->element ? "uchar"
                               : type_is_half(stream->element) && stream->element->size == 2
                                   ? "ushort"
                                   : type_name(arena, stream->element),
                       .unit = stream->element ? stream->element->size : 1,
                       .start = arena_printf(arena, "%s_start", name),
                       .words = arena_printf(arena, "%s_words", name)};
    g_ptr_array_add(path->windows, window);
    if (stream->kind == STREAM_WIDE)
        g_ptr_array_add(path->wide, window);
}

FastPath *fast_path_new(Pass *pass, const AccessPlan *plan, Node *const *statements, int count)
{
    Arena *arena = pass->unit->arena;
    FastPath *path = ARENA_NEW(arena, FastPath);
    *path = (FastPath){
        .pass = pass,
        .arena = arena,
        .plan = plan,
        .speller = speller_new(pass->unit),
        .span = {pass->unit->main, statements[0]->span.begin, statements[count - 1]->span.end},
        .windows = arena_list(arena),
        .wide = arena_list(arena),
        .obstacle = fast_path_obstacle(pass, statements[0], statements[count - 1])};
    statement_lead_in(statements[0], &path->span.begin);
    path->assumptions = assumptions_new(pass->unit, path->span.begin);
    assume_plan(path, statements, count);
    path->guard = assumptions_guard(path->assumptions);
    if (path->guard.obstacle)
        path->obstacle = path->guard.obstacle;
    FOR_EACH (const Stream, stream, plan->streams) {
        if (!(stream->stores && stream->partner))
            add_window(path, stream);
    }
    if (plan->shape != SHAPE_RUN)
        path->count = edits_fresh_name(pass->edits, "count");
    return path;
}

bool fast_path_finish(FastPath *path)
{
    if (path->speller.stuck && !path->obstacle)
        path->obstacle = "it is in a macro whose expansion cannot be spelled out";
    return !path->obstacle;
}

// The names of the windows of some kinds, joined by commas; or NULL.
static const char *list_names(const FastPath *path, StreamKind first, StreamKind last)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Window, window, path->windows) {
        if (window->stream->kind >= first && window->stream->kind <= last)
            guard_require(names, stream_name(window->stream));
    }
    return names->len ? arena_join(path->arena, ", ", names) : NULL;
}

const char *fast_path_comment(const FastPath *path, int step)
{
    Arena *arena = path->arena;
    const char *wide = list_names(path, STREAM_WIDE, STREAM_WIDE);
    const char *batched = list_names(path, STREAM_BATCHED, STREAM_BATCHED);
    const char *kept = list_names(path, STREAM_CELL, STREAM_CARRIED);
    GPtrArray *deeds = arena_list(arena), *tests = arena_list(arena);
    if (kept)
        g_ptr_array_add(deeds, arena_printf(arena, "keeps %s in registers", kept));
    if (wide)
        g_ptr_array_add(deeds, arena_printf(arena, "moves %s 16 bytes at a time", wide));
    if (batched)
        g_ptr_array_add(deeds,
                        arena_printf(arena, "moves %s for %d iterations at once", batched, step));
    if (step)
        g_ptr_array_add(tests, "the loop is long enough");
    if (path->tests_wrapping)
        g_ptr_array_add(tests, "no index wraps");
    if (path->plan->separations->len)
        g_ptr_array_add(tests, "no store overlaps another access");
    return arena_printf(arena, "clrewrite: %s%s%s.", arena_join(arena, "; ", deeds),
                        tests->len ? ", if " : "", arena_join(arena, " and ", tests));
}

const char *window_space(const Window *window)
{
    return window->stream->space == SPACE_GLOBAL ? "global" : "constant";
}

const char *window_pointer_type(FastPath *path, const Window *window)
{
    return arena_printf(path->arena, "__%s %suchar *", window_space(window),
                        window->stores ? "" : "const ");
}

const char *spell_start(FastPath *path, const Window *window)
{
    return spell_address(path, window_pointer_type(path, window), window->stream->base);
}

void add_start(FastPath *path, Lines *lines, const Window *window)
{
    lines_add(lines, "%s%s = %s;", window_pointer_type(path, window), window->start,
              spell_start(path, window));
    if (window->stream->kind == STREAM_BATCHED)
        lines_add(lines, "const long %s_pitch = %s;", window->name,
                  spell_number(path, window->stream->pitch));
}

void add_words(Lines *lines, const Window *window, int64_t size)
{
    lines_add(lines, "uint %s[%" PRId64 "]%s;", window->words, (size + 15) / 16 * 4 + 4,
              window->loads ? "" : " = {0}");
}

// The pieces in which bytes go between words and elements.
static int64_t piece_size(const Window *window)
{
    return MIN(window->stream->align, 4);
}

void add_elements(Lines *lines, const Window *window, int64_t size)
{
    lines_add(lines, "CLRW_ELEMENTS(%s, %s, %" PRId64 ") = {0};", window->type, window->name,
              size / window->unit);
}

void add_unpack(Lines *lines, const Window *window, int64_t size, const char *at)
{
    lines_add(lines, "CLRW_UNPACK(%s, %s, %" PRId64 ", %" PRId64 ", %" PRId64 ", %s);",
              window->type, window->name, size / window->unit, window->unit, piece_size(window),
              at);
}

void add_pack(Lines *lines, const Window *window, int64_t size, const char *at)
{
    lines_add(lines, "clrw_pack(%s, %s, %s, %" PRId64 ", %" PRId64 ");", window->words, at,
              window->name, size, piece_size(window));
}

static const char *spell_cell(FastPath *path, const Window *window)
{
    return arena_printf(path->arena, "*(__%s %s%s *)%s", window_space(window),
                        window->stores ? "" : "const ", window->type, window->start);
}

void add_cell_loads(FastPath *path, Lines *lines)
{
    FOR_EACH (const Window, window, path->windows) {
        if (window->stream->kind != STREAM_CELL && window->stream->kind != STREAM_CARRIED)
            continue;
        lines_add(lines, "%s %s%s%s;", window->type, window->name, window->loads ? " = " : "",
                  window->loads ? spell_cell(path, window) : "");
        if (window->is_optional)
            lines_add(lines, "bool %s_changed = false;", window->name);
    }
}

void add_cell_stores(FastPath *path, Lines *lines)
{
    FOR_EACH (const Window, window, path->windows) {
        if (window->stream->kind != STREAM_CELL || !window->stores)
            continue;
        if (window->is_optional)
            lines_add(lines, "if (%s_changed)", window->name);
        lines_add(lines, "%s%s = %s;", window->is_optional ? lines->level : "",
                  spell_cell(path, window), window->name);
    }
}
