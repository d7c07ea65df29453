// A kernel that moves tiles with async copies, in a random order.
#include "testsuite/fuzz/generator/copies.h"
#include "testsuite/fuzz/generator/names.h"
#include "testsuite/fuzz/host/layout.h"

// Each group has this many stretches of each buffer, each twice a tile's size and a bit.
enum { SLOT_LIMIT = 24 };

static int tile_size(const Copier *copier)
{
    return ROWS * copier->width;
}

static int slot_size(const Copier *copier)
{
    return 2 * tile_size(copier) + 32;
}

static bool takes_damage(Copier *copier, int percent)
{
    if (copier->damages == 0 || !chance(copier->draft, percent))
        return false;
    copier->damages--;
    return true;
}

void write_wait(Copier *copier, const char *count, const char *list)
{
    Draft *draft = copier->draft;
    const char *wait = text(draft, "wait_group_events(%s, %s);", count, list);
    if (takes_damage(copier, 45)) {
        const char *wrong =
            text(draft, "`;$;$;$;$barrier(CLK_LOCAL_MEM_FENCE);$if (n > 2) %s`", wait);
        if (chance(draft, 10))
            wrong = text(draft, "%s %s", wait, wait);
        else if (g_str_equal(count, "1") && !g_strrstr(list, "[") && chance(draft, 10))
            wrong = text(draft, "wait_group_events(2, %s);", list);
        damaged_line(draft, wait, wrong);
    } else if (chance(draft, 3)) {
        // A repair is guarded on such a condition, so under the other branch the damage would stay.
        const char *condition = draft->family->is_faulty ? text(draft, "`#ifdef$#ifndef` NEVER@")
                                                         : varying_condition(draft);
        line(draft, "%s\n%s\n#else\nh++;\n%s\n#endif", condition, wait, wait);
    } else if (chance(draft, 3)) {
        line(draft, "if (n & 1) { %s } else { h++; %s }", wait, wait);
    } else {
        line(draft, "%s", wait);
    }
}

void write_barrier(Copier *copier, bool may_be_lost)
{
    const char *barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
    damaged_line(copier->draft, barrier, may_be_lost && takes_damage(copier, 20) ? ";" : barrier);
    for (int i = 0; i < copier->tile_count; i++)
        copier->tiles[i].was_read = copier->tiles[i].was_written = false;
}

void settle(Copier *copier, Tile *tile)
{
    const char *event = tile->event;
    if (!event)
        return;
    write_wait(copier, "1", text(copier->draft, "&%s", event));
    for (int i = 0; i < copier->tile_count; i++)
        if (copier->tiles[i].event == event)
            copier->tiles[i].event = NULL;
}

static void settle_all(Copier *copier)
{
    int first = between(copier->draft, 0, copier->tile_count - 1);
    for (int i = 0; i < copier->tile_count; i++)
        settle(copier, &copier->tiles[(first + i) % copier->tile_count]);
}

void prepare(Copier *copier, Tile *tile, bool is_incoming)
{
    settle(copier, tile);
    // If src and dst may be one buffer, copies in and out must not be in flight together.
    for (int i = 0; i < copier->tile_count && copier->draft->sample->may_alias; i++)
        if (copier->tiles[i].is_incoming != is_incoming)
            settle(copier, &copier->tiles[i]);
    if (tile->was_written || (is_incoming && tile->was_read))
        write_barrier(copier, false);
}

const char *far_side(Copier *copier, bool is_incoming)
{
    Draft *draft = copier->draft;
    int slot = is_incoming ? between(draft, 0, MAX(copier->slots, 2) - 1) : copier->slots++;
    g_assert(slot < SLOT_LIMIT);
    return text(draft, "%s + base + %d`$$$ + a$ + 1$ + 16`", is_incoming ? "src" : "dst",
                slot * slot_size(copier));
}

void write_sum(Copier *copier, const char *start, int count)
{
    Draft *draft = copier->draft;
    if (chance(draft, 20)) {
        define(draft,
               "uint sum@(__local const %s *p, int count, int me, int size)\n"
               "{ uint h = 0; for (int i = me; i < count; i += size) h = h * 3 + "
               "(uint)p[count - 1 - i]; return h; }",
               copier->type);
        line(draft, "h += sum@(%s, %d, me, size);", start, count);
    } else {
        line(draft,
             "`$$$$if (me != 1) `for (int i = me; i < %d; i += size) h = h * 3 + (uint)(%s)[%d - "
             "i];",
             count, start, count - 1);
    }
}

static const char *copy_count(Copier *copier, int most)
{
    Draft *draft = copier->draft;
    const char *all = text(draft, "%d", most);
    if (chance(draft, 10))
        return varying_macro(draft, all, text(draft, "%d", between(draft, 1, most)));
    return text(draft, "`%s$%s$%s$%s - 3$%s - n$%s / 4 * n$n`", all, all, all, all, all, all);
}

static const char *copy_call(Copier *copier, const Tile *tile, const char *event)
{
    Draft *draft = copier->draft;
    int skipped = chance(draft, 20) ? between(draft, 1, 5) : 0;
    const char *near =
        skipped ? text(draft, "`%s + %d$&%s[%d]`", tile->name, skipped, tile->name, skipped)
                : tile->name;
    const char *far = far_side(copier, tile->is_incoming);
    const char *arguments =
        text(draft, "%s, %s, %s", tile->is_incoming ? near : far, tile->is_incoming ? far : near,
             copy_count(copier, tile_size(copier) - skipped));
    if (chance(draft, 10))
        return text(draft, "async_work_group_strided_copy(%s, `1$2`, %s)", arguments, event);
    if (chance(draft, 6)) {
        const char *name = tile->is_incoming ? "load" : "store";
        define(draft,
               "event_t %s@(%s %s *to, %s const %s *from, int count, event_t joined)\n"
               "{ return async_work_group_copy(to, from, count, joined); }",
               name, tile->is_incoming ? "__local" : "__global", copier->type,
               tile->is_incoming ? "__global" : "__local", copier->type);
        return text(draft, "%s@(%s, %s)", name, arguments, event);
    }
    if (chance(draft, 92))
        return text(draft, "async_work_group_copy(%s, %s)", arguments, event);
    define(draft,
           "#define COPY@(to, from, count, event) async_work_group_copy(to, from, count, event)");
    return text(draft, "COPY@(%s, %s)", arguments, event);
}

static Tile *any_tile(Copier *copier)
{
    return &copier->tiles[between(copier->draft, 0, copier->tile_count - 1)];
}

Tile *next_tile(Copier *copier, const Tile *tile)
{
    return &copier->tiles[(tile - copier->tiles + 1) % copier->tile_count];
}

static void write_copy(Copier *copier, Tile *tile, bool is_incoming)
{
    Draft *draft = copier->draft;
    settle(copier, tile);
    if (tile->was_written || (is_incoming && tile->was_read))
        write_barrier(copier, true);
    prepare(copier, tile, is_incoming);
    tile->is_incoming = is_incoming;
    const char *shared = chance(draft, 25) ? any_tile(copier)->event : NULL;
    const char *call = copy_call(copier, tile, shared ? shared : "0");
    tile->event = shared ? shared : fresh_name(draft, "e");
    if (shared) {
        line(draft, "%s = %s;", shared, call);
    } else if (takes_damage(copier, 10)) {
        damaged_line(draft, text(draft, "event_t %s = %s;", tile->event, call),
                     text(draft, "%s;", call));
        damaged_line(draft, text(draft, "wait_group_events(1, &%s);", tile->event), "");
        tile->event = NULL;
    } else {
        line(draft, "event_t %s`$$$; %s` = %s;", tile->event, tile->event, call);
    }
    if (chance(draft, 35))
        settle(copier, tile);
}

static void write_use(Copier *copier, Tile *tile)
{
    Draft *draft = copier->draft;
    bool writes = chance(draft, 30);
    if (writes || tile->is_incoming)
        settle(copier, tile);
    if (tile->was_written || (writes && tile->was_read))
        write_barrier(copier, false);
    if (writes)
        line(draft, "for (int i = me; i < %d; i += size) %s[i] = (%s)((h + i) %% 101);",
             MIN(tile_size(copier), 24), tile->name, copier->type);
    else
        write_sum(copier, tile->name, tile_size(copier));
    *(writes ? &tile->was_written : &tile->was_read) = true;
}

static void write_steps(Copier *copier, int count, bool may_nest);

static void write_nested(Copier *copier)
{
    Draft *draft = copier->draft;
    settle_all(copier);
    write_barrier(copier, false);
    bool is_conditional = chance(draft, 15);
    bool is_skipped = is_conditional && chance(draft, 50);
    // Nothing can be repaired that the rewrite does not see.
    int spared = is_skipped ? copier->damages : 0;
    copier->damages -= spared;
    if (is_conditional)
        line(draft, "%s\n{", known_condition(draft, !is_skipped));
    else
        line(draft, "`if (n > 2)$if (get_group_id(0) == 1)$for (int t = 0; t < 2; t++)$"
                    "for (int t = 1; t < n; t += 2)` {");
    write_steps(copier, between(draft, 1, 2), false);
    settle_all(copier);
    write_barrier(copier, false);
    line(draft, "}%s", is_conditional ? "\n#endif" : "");
    copier->damages += spared;
}

static void write_early_return(Copier *copier)
{
    Copier leaving = *copier;
    line(copier->draft, "if (n == 1) {");
    settle_all(&leaving);
    line(copier->draft, "*total = h;");
    line(copier->draft, "return;");
    line(copier->draft, "}");
    copier->damages = leaving.damages;
}

static void write_pattern(Copier *copier, Tile *tile)
{
    settle_all(copier);
    int kind = between(copier->draft, 0, 13);
    if (copier->draft->family->has_edges && chance(copier->draft, 50))
        write_edge_pair(copier, tile);
    else if (kind < 8)
        write_rows(copier, tile);
    else if (kind < 10)
        write_event_list(copier);
    else if (kind < 12)
        write_double_buffer(copier, tile);
    else if (kind < 13)
        write_steered_copy(copier, tile);
    else
        write_round_trip(copier, tile, any_tile(copier));
}

static void write_steps(Copier *copier, int count, bool may_nest)
{
    Draft *draft = copier->draft;
    for (int step = 0; step < count; step++) {
        Tile *tile = any_tile(copier);
        int kind = between(draft, 0, 19);
        if (kind < 7) {
            bool is_incoming = chance(draft, 65);
            for (int i = 0; i < copier->tile_count; i++)
                if (&copier->tiles[i] == tile || chance(draft, 70))
                    write_copy(copier, &copier->tiles[i], is_incoming ^ chance(draft, 15));
        } else if (kind < 16) {
            write_pattern(copier, tile);
        } else if (kind < 18 && may_nest) {
            write_nested(copier);
        } else {
            write_copy(copier, tile, chance(draft, 50));
        }
        if (may_nest && chance(draft, 8))
            write_early_return(copier);
        if (chance(draft, 70))
            write_use(copier, tile);
    }
}

static void add_copy_launches(Copier *copier)
{
    Draft *draft = copier->draft;
    const char *shape =
        text(draft, "`global = 4\nlocal = 2$global = 6\nlocal = 3$global = 4, 2\n"
                    "local = 2, 2$global = 2\nlocal = 1$global = 2, 1, 3\nlocal = 1, 1, 3`");
    const char *data = text(draft, "random(%d, 0, 120)", 2 * SLOT_LIMIT * slot_size(copier));
    for (int i = 0; i < 2; i++)
        add_launch(draft,
                   "%s\nn = %s\na = `0$1$3$8$16`\npad = 0\n"
                   "src = %s\ndst = %s\ntotals = zeros(%d)\n",
                   shape, i ? "`3$4`" : "`0$1$2`", data,
                   i && draft->sample->may_alias ? "same(src)" : data, 2 * GROUP_LIMIT);
}

void write_copy_kernel(Draft *draft)
{
    static const char *const names[TILE_COUNT] = {"first", "second", "third"};
    static const int widths[] = {4, 5, 8, 16};
    Copier copier = {.draft = draft, .tile_count = between(draft, 2, TILE_COUNT)};
    bool is_large = chance(draft, 30);
    copier.type = is_large ? text(draft, "`uchar$char$ushort`")
                           : text(draft, "`uchar$short$int$float$ulong`");
    if (chance(draft, 8))
        copier.type = varying_macro(draft, copier.type, "uint");
    copier.width = is_large ? between(draft, 64, 72) : PICK(draft, widths);
    copier.damages = draft->family->is_faulty ? between(draft, 1, 3) : 0;
    draft->sample->may_alias = !draft->family->is_faulty && chance(draft, 40);

    const char *attribute = "";
    if (draft->family->has_edges) {
        g_string_append(draft->sample->common_options,
                        " -cl-std=CL2.0"); // for a smaller last group
        attribute = text(draft, "__attribute__((reqd_work_group_size(%d, 1, 1))) ", GROUP_LIMIT);
    }
    line(draft,
         "__kernel %svoid %s(__global const %s *src, __global %s *dst, __global uint *totals, "
         "int n, int a, uint pad)",
         attribute, draft->sample->name, copier.type, copier.type);
    line(draft, "{");
    line(draft, "int size = get_local_size(0) * get_local_size(1) * get_local_size(2);");
    line(draft, "int me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * "
                "get_local_size(0) + get_local_id(0);");
    line(draft, "`int$size_t` base = get_group_id(0) * %d;", SLOT_LIMIT * slot_size(&copier));
    line(draft, "__global uint *total = totals + get_group_id(0) * %d + me;", GROUP_LIMIT);
    line(draft, "uint h = me;");
    write_collisions(draft);
    g_assert(copier.tile_count <= TILE_COUNT);
    for (int i = 0; i < copier.tile_count; i++) {
        copier.tiles[i] = (Tile){.name = names[i]};
        line(draft, "__local %s %s[%d];", copier.type, names[i], tile_size(&copier));
        line(draft, "for (int i = me; i < %d; i += size) %s[i] = %d;", tile_size(&copier), names[i],
             121 + i);
    }
    write_barrier(&copier, false);
    write_steps(&copier, between(draft, 1, is_large ? 2 : 3), true);
    if (chance(draft, 50))
        write_copy(&copier, any_tile(&copier), false);
    else
        write_use(&copier, any_tile(&copier));
    settle_all(&copier);
    line(draft, "*total = h + 1;");
    line(draft, KERNEL_END);
    // Oclgrind cannot wait for a copy under OpenCL C 2.0, and launch files have only full groups.
    if (!draft->family->has_edges)
        add_copy_launches(&copier);
}
