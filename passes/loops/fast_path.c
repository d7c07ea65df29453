#include "passes/loops/fast_path.h"

#include "passes/analysis/effects.h"
#include "passes/edit/placement.h"
#include "passes/loops/addresses.h"
#include "passes/loops/getters.h"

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

static void add_window(FastPath *path, const Stream *stream)
{
    Edits *edits = path->pass->edits;
    const char *stem = stream->root->decl ? stream->root->decl->name : "bytes";
    Window *window = ARENA_NEW(path->arena, Window);
    *window =
        (Window){.stream = stream,
                 .loads = !stream->stores,
                 .stores = stream->stores || stream->partner,
                 .bytes = edits_fresh_name(edits, arena_printf(path->arena, "%s_bytes", stem)),
                 .words = edits_fresh_name(edits, arena_printf(path->arena, "%s_words", stem)),
                 .start = edits_fresh_name(edits, arena_printf(path->arena, "%s_start", stem)),
                 .kept = edits_fresh_name(edits, arena_printf(path->arena, "%s_kept", stem)),
                 .type = element_type(path, stream->members->pdata[0])};
    g_ptr_array_add(path->windows, window);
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
        .windows = arena_list(arena)};
    statement_lead_in(statements[0], &path->span.begin);
    path->obstacle = wrapping_obstacle(statements[0], statements[count - 1]);
    if (pass_protected(pass, path->span))
        path->obstacle = "it is in a 'clrewrite off' region";
    path->assumptions = assumptions_new(pass->unit, path->span.begin);
    assume_plan(path, statements, count);
    path->guard = assumptions_guard(path->assumptions);
    if (path->guard.obstacle) {
        path->obstacle = path->guard.obstacle;
        path->guard.tests = arena_list(arena);
    }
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

const char *fast_path_condition(FastPath *path)
{
    const char *name = pass_switch(path->pass, SWITCH_GPU);
    const char *condition = guard_condition(path->arena, path->guard);
    return condition ? arena_printf(path->arena, "%s && %s", name, condition) : name;
}

const char *load_function(const Window *window)
{
    return window->stream->space == SPACE_GLOBAL ? "clrw_load_global" : "clrw_load_constant";
}

void add_words(Lines *lines, const Window *window, int64_t size)
{
    lines_add(lines, "uint %s[%" PRId64 "]%s;", window->words, (size + 15) / 16 * 4 + 4,
              window->loads ? "" : " = {0}");
}

void edit_alternative(FastPath *path, const Node *first, const Node *last, Lines *lines,
                      bool is_tested)
{
    if (lines->depth)
        lines_add(lines, is_tested ? "} else" : "}");
    const char *before = arena_printf(path->arena, "#if %s\n%s\n%s", fast_path_condition(path),
                                      lines_text(lines), is_tested ? "#endif\n{" : "#else");
    edits_around_statements(path->pass->edits, first, last, before, is_tested ? "}" : "#endif");
}

static const char *spell_index(FastPath *path, const Stream *stream, const Access *access,
                               const char *iteration, int iterations)
{
    const Linear *address = access->address;
    int64_t constant =
        address->low - stream->base->low + MAX(-stream->stride, 0) * (iterations - 1);
    g_autoptr(GString) inner = g_string_new(NULL);
    for (int i = 0; i < address->count; i++) {
        const Count *count = g_hash_table_lookup(path->plan->trace->counts, address->terms[i].atom);
        if (!count)
            continue;
        int64_t scale = address->terms[i].scale;
        const char *name = arena_printf(path->arena, "(int)%s", count->variable->name);
        if (scale % count->step) {
            name = arena_printf(path->arena, "((%s) / %" PRId64 ")",
                                spell_scaled(path->arena, -count->start, 1, name), count->step);
        } else {
            scale /= count->step;
            constant -= scale * count->start;
        }
        g_string_append_printf(inner, "%s%s", inner->len ? " + " : "",
                               spell_scaled(path->arena, 0, scale, name));
    }
    const char *outer = spell_scaled(path->arena, constant, stream->stride, iteration);
    if (!inner->len)
        return outer;
    return g_str_equal(outer, "0") ? arena_printf(path->arena, "%s", inner->str)
                                   : arena_printf(path->arena, "%s + %s", outer, inner->str);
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

static const char *spell_array(FastPath *path, const Window *window, const Access *access,
                               const Node *first, const Node *second)
{
    const char *array = window->bytes;
    if (access->type->is_signed !=
        ((const Access *)window->stream->members->pdata[0])->type->is_signed)
        array =
            arena_printf(path->arena, "((__private %s *)%s)", element_type(path, access), array);
    g_autoptr(GString) effects = g_string_new(NULL);
    append_effects(path, effects, first);
    if (second)
        append_effects(path, effects, second);
    return effects->len ? arena_printf(path->arena, "(%s%s)", effects->str, array) : array;
}

static void replace_access(FastPath *path, Speller *speller, const Window *window,
                           const Access *access, const char *index, const char *flag)
{
    const Node *node = access->node;
    const char *original = flag ? spell(speller, node) : NULL;
    if (node->kind == NODE_CALL) { // vloadN(offset, p) or vstoreN(data, offset, p)
        const Node *offset = node->kids[node->kid_count - 2],
                   *pointer = node->kids[node->kid_count - 1];
        const char *address = arena_printf(
            path->arena, "%s + (%s)", spell_array(path, window, access, offset, pointer), index);
        if (flag) {
            g_hash_table_insert(speller->replaced, (void *)node,
                                arena_printf(path->arena, "(%s ? %s(0, %s) : %s)", flag,
                                             node->decl->name, address, original));
            return;
        }
        g_hash_table_insert(speller->replaced, (void *)offset, "0");
        g_hash_table_insert(speller->replaced, (void *)pointer, (void *)address);
        return;
    }
    char *text =
        arena_printf(path->arena, "%s[%s]", spell_array(path, window, access, node, NULL), index);
    if (flag && path->guard.tests->len) // where they fail, the type may be another
        text = arena_printf(path->arena, "CLRW_EITHER(%s, %s, %s)", flag, text, original);
    else if (flag)
        text = arena_printf(path->arena, "((%s)(%s ? %s : %s))", element_type(path, access), flag,
                            text, original);
    g_hash_table_insert(speller->replaced, (void *)node, text);
}

void replace_accesses(FastPath *path, const char *iteration, int iterations, const char *flag)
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
        FOR_EACH (const Window, window, path->windows) {
            const Stream *stream = window->stream;
            if (!stream_replaces(stream, access) &&
                !(stream->partner && stream_has(stream->partner, access)))
                continue;
            Speller *speller =
                access->in_helper ? g_hash_table_lookup(getters, access->site) : &path->speller;
            if (!speller) {
                speller = getter_speller(&path->speller, access->site);
                g_hash_table_insert(getters, (void *)access->site, speller);
            }
            replace_access(path, speller, window, access,
                           spell_index(path, stream, access, iteration, iterations), flag);
            if (access->in_helper)
                replace_getter(&path->speller, access->site, speller);
        }
    }
    // The private arrays stay in registers only if their indices become constants.
    FOR_EACH (const Access, access, path->plan->trace->accesses) {
        for (int i = 0; access->address && i < access->address->count; i++) {
            const Count *count =
                g_hash_table_lookup(path->plan->trace->counts, access->address->terms[i].atom);
            if (count && access_is_byte(access))
                g_hash_table_add(path->speller.unrolled, (void *)count->loop);
        }
    }
}
