// Puts the elements of windows in the place of the accesses that they stand for.
#include "passes/analysis/effects.h"
#include "passes/loops/addresses.h"
#include "passes/loops/getters.h"
#include "passes/loops/windows.h"

#include <inttypes.h>

static void append_part(GString *sum, const char *part)
{
    if (!g_str_equal(part, "0"))
        g_string_append_printf(sum, "%s%s", sum->len ? " + " : "", part);
}

// The part of an index that an inner loop adds. Its constant goes to `*constant`.
static const char *spell_inner(FastPath *path, const Count *count, const Atom *atom, int64_t scale,
                               int64_t *constant)
{
    Arena *arena = path->arena;
    const char *name = arena_printf(arena, "(int)%s", count->variable->name);
    if (scale % count->step || atom->divisor) {
        name =
            arena_printf(arena, "((%s) / %" PRId64 ")", spell_scaled(arena, -count->start, 1, name),
                         count->step * MAX(atom->divisor, 1));
    } else {
        scale /= count->step;
        *constant -= scale * count->start;
    }
    return spell_scaled(arena, 0, scale, name);
}

// In the window's elements.
static const char *spell_index(FastPath *path, const Window *window, const Linear *address,
                               Position position)
{
    const Stream *stream = window->stream;
    if (stream->kind != STREAM_WIDE)
        return position.in_step;
    int64_t constant =
        (address->low - stream->base->low + MAX(-stream->stride, 0) * (position.iterations - 1)) /
        window->unit;
    g_autoptr(GString) inner = g_string_new(NULL);
    for (int i = 0; i < address->count; i++) {
        Term term = address->terms[i];
        const Count *count =
            g_hash_table_lookup(path->plan->trace->counts, atom_counter(term.atom));
        if (count)
            append_part(inner,
                        spell_inner(path, count, term.atom, term.scale / window->unit, &constant));
    }
    const char *period = stream->period > 1 ? arena_printf(path->arena, "(%s / %d)",
                                                           position.iteration, stream->period)
                                            : position.iteration;
    g_autoptr(GString) index = g_string_new(NULL);
    append_part(index, spell_scaled(path->arena, constant, stream->stride / window->unit, period));
    append_part(index, inner->len ? inner->str : "0");
    return index->len ? arena_printf(path->arena, "%s", index->str) : "0";
}

// Appends the parts of an address that have side effects, each with a comma.
static void append_effects(FastPath *path, GString *text, const Node *node)
{
    if (node_is_pure(node))
        return;
    if (node_is_object(node) || node->kind == NODE_DECAY) {
        FOR_EACH_KID (kid, node)
            append_effects(path, text, kid);
    } else {
        g_string_append_printf(text, "(void)%s, ", spell_operand(&path->speller, node));
    }
}

// The copy of the access's element: an object, or with `is_pointer` its address.
static const char *spell_element(FastPath *path, const Window *window, const Access *access,
                                 Position position, const char *effects, bool is_pointer)
{
    Arena *arena = path->arena;
    const Stream *stream = window->stream;
    if (stream->kind == STREAM_CELL || stream->kind == STREAM_CARRIED) {
        if (window->is_optional && access->writes)
            effects = arena_printf(arena, "%sCLRW_CHANGE(%s), ", effects, window->name);
        return *effects ? arena_printf(arena, "(*(%s&%s))", effects, window->name) : window->name;
    }
    const char *index = spell_index(path, window, access->address, position);
    const char *array =
        *effects ? arena_printf(arena, "(%s%s)", effects, window->name) : window->name;
    const char *type = type_name(path->arena, access->type);
    if (g_str_equal(type, window->type) || (stream->element && !type_is_half(access->type)))
        return arena_printf(arena, is_pointer ? "%s + (%s)" : "%s[%s]", array, index);
    return arena_printf(arena, "(%s(__private %s *)(%s + (%s)))", is_pointer ? "" : "*", type,
                        array, index);
}

// vloadN(offset, p) or vstoreN(data, offset, p)
static void replace_call(FastPath *path, Speller *speller, const Window *window,
                         const Access *access, Position position)
{
    const Node *call = access->node;
    const Node *offset = call->kids[call->kid_count - 2],
               *pointer = call->kids[call->kid_count - 1];
    g_autoptr(GString) effects = g_string_new(NULL);
    append_effects(path, effects, offset);
    append_effects(path, effects, pointer);
    const char *address = spell_element(path, window, access, position, effects->str, true);
    if (position.flag) {
        g_hash_table_insert(speller->replaced, (void *)call,
                            arena_printf(path->arena, "(%s ? %s(0, %s) : %s)", position.flag,
                                         call->decl->name, address, spell(speller, call)));
        return;
    }
    g_hash_table_insert(speller->replaced, (void *)offset, "0");
    g_hash_table_insert(speller->replaced, (void *)pointer, (void *)address);
}

static void replace_object(FastPath *path, Speller *speller, const Window *window,
                           const Access *access, Position position)
{
    const Node *object = access->node;
    while (object->kind == NODE_LANES)
        object = node_skip_parens(object->kids[0]);
    g_autoptr(GString) effects = g_string_new(NULL);
    append_effects(path, effects, object);
    const char *text = spell_element(path, window, access, position, effects->str, false);
    if (position.flag && path->guard.tests->len) { // where they fail, the type may be another
        text = arena_printf(path->arena, "CLRW_EITHER(%s, %s, %s)", position.flag, text,
                            spell(speller, object));
    } else if (position.flag) {
        text = arena_printf(path->arena, "(%s ? %s : %s)", position.flag, text,
                            spell(speller, object));
        if (object->type->kind == TYPE_INTEGER) // undoes the promotion
            text =
                arena_printf(path->arena, "((%s)%s)", type_name(path->arena, access->type), text);
    }
    g_hash_table_insert(speller->replaced, (void *)object, (void *)text);
}

static const Window *window_of(const FastPath *path, const Access *access)
{
    FOR_EACH (const Window, window, path->windows) {
        const Stream *stream = window->stream;
        if (stream_replaces(stream, access) ||
            (stream->partner && stream_has(stream->partner, access)))
            return window;
    }
    return NULL;
}

// The private arrays stay in registers only if their indices become constants.
static void unroll_around(FastPath *path, const Linear *address)
{
    for (int i = 0; i < address->count; i++) {
        const Count *count =
            g_hash_table_lookup(path->plan->trace->counts, atom_counter(address->terms[i].atom));
        if (count)
            g_hash_table_add(path->speller.unrolled, (void *)count->loop);
    }
}

void replace_accesses(FastPath *path, Position position)
{
    // The count stands in for bounds checks.
    FOR_EACH (const Limit, limit, path->plan->trace->limits) {
        if (limit->check && node_is_exact(limit->test))
            g_hash_table_insert(path->speller.replaced, (void *)limit->test,
                                limit->is_negated ? "false" : "true");
    }
    // In the order of the trace, so that an access within another's address comes first.
    GHashTable *getters = arena_pointer_map(path->arena); // call -> Speller
    FOR_EACH (const Access, access, path->plan->trace->accesses) {
        const Window *window = window_of(path, access);
        if (!window)
            continue;
        Speller *speller =
            access->in_helper ? g_hash_table_lookup(getters, access->site) : &path->speller;
        if (!speller) {
            speller = getter_speller(&path->speller, access->site);
            g_hash_table_insert(getters, (void *)access->site, speller);
        }
        (access->node->kind == NODE_CALL ? replace_call : replace_object)(path, speller, window,
                                                                          access, position);
        if (access->in_helper)
            replace_getter(&path->speller, access->site, speller);
        unroll_around(path, access->address);
    }
}

const char *spell_carries(FastPath *path, Position position)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Window, window, path->windows) {
        const Stream *source = window->stream->source;
        if (!source)
            continue;
        const Window *from = window_of(path, stream_first(source));
        g_string_append_printf(text, "%s = %s[%s], ", window->name, from->name,
                               spell_index(path, from, source->base, position));
    }
    return arena_printf(path->arena, "%s", text->str);
}
