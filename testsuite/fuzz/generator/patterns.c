// Arrangements of copies and events that are more than one copy and its wait.
#include "testsuite/fuzz/generator/copies.h"

// Rows may be shorter than the tile's, and those that come in may land on one another.
static const char *row_copy(Copier *copier, const Tile *tile, bool is_incoming, bool may_collide)
{
    Draft *draft = copier->draft;
    int width = copier->width;
    int near_pitch = may_collide && chance(draft, 15) ? between(draft, 0, width - 1) : width;
    int far_pitch = may_collide && chance(draft, 15) ? width / 2 : width + between(draft, 0, width);
    const char *near = text(draft, "%s + `row$row$row$(3 - row)` * %d", tile->name, near_pitch);
    const char *far = text(draft, "%s + row * %d", far_side(copier, is_incoming), far_pitch);
    return text(draft, "async_work_group_copy(%s, %s, `%d$%d$%d$%d - 1$n$row + 1`",
                is_incoming ? near : far, is_incoming ? far : near, width, width, width, width);
}

static void write_rows_waiting_each(Copier *copier, Tile *tile, bool is_incoming,
                                    const char *header)
{
    Draft *draft = copier->draft;
    line(draft, "%s {", header);
    if (chance(draft, 10))
        line(draft, "if (row == `1$n`) `continue$break`;");
    line(draft, "event_t done = %s, 0);", row_copy(copier, tile, is_incoming, true));
    write_wait(copier, "1", "&done");
    if (chance(draft, 15)) {
        write_sum(copier, tile->name, copier->width);
        write_barrier(copier, false);
    } else if (chance(draft, 15)) {
        line(draft, "h = h * 7 + row;");
    }
    line(draft, "}");
}

void write_rows(Copier *copier, Tile *tile)
{
    Draft *draft = copier->draft;
    bool is_incoming = chance(draft, 70);
    prepare(copier, tile, is_incoming);
    bool is_fixed = chance(draft, 60);
    const char *rows = !is_fixed ? "n" : chance(draft, 15) ? varying_macro(draft, "4", "2") : "4";
    const char *header = text(draft, "for (`int$uint` row = 0; row < %s; `row++$++row`)", rows);
    const char *name = fresh_name(draft, "rows");
    int kind = between(draft, 0, 9);
    if (kind < 6) {
        write_rows_waiting_each(copier, tile, is_incoming, header);
        return;
    }
    const char *copy = row_copy(copier, tile, is_incoming, false);
    if (kind < 8) {
        line(draft, "event_t %s = 0;", name);
        line(draft, "%s %s = %s, %s);", header, name, copy, name);
    } else {
        line(draft, "event_t %s[%d];", name, ROWS);
        line(draft, "%s %s[row] = %s, 0);", header, name, copy);
    }
    line(draft, "%s{", is_fixed ? "" : "if (n > 0) ");
    write_wait(copier, kind < 8 ? "1" : rows, text(draft, "%s%s", kind < 8 ? "&" : "", name));
    line(draft, "}");
}

void write_event_list(Copier *copier)
{
    Draft *draft = copier->draft;
    const char *name = fresh_name(draft, "list");
    for (int i = 0; i < copier->tile_count; i++)
        prepare(copier, &copier->tiles[i], true);
    bool is_counted = chance(draft, 30);
    line(draft, "event_t %s[%d];", name, TILE_COUNT);
    if (is_counted)
        line(draft, "int %s_count = 0;", name);
    for (int i = 0; i < copier->tile_count; i++) {
        const char *slot = is_counted ? text(draft, "%s_count++", name) : text(draft, "%d", i);
        line(draft, "%s%s[%s] = async_work_group_copy(%s, %s, %d, 0);",
             is_counted && i ? "`$if (n > 1) `" : "", name, slot, copier->tiles[i].name,
             far_side(copier, true), ROWS * copier->width);
    }
    if (is_counted) {
        write_wait(copier, text(draft, "%s_count", name), name);
    } else if (chance(draft, 60)) {
        write_wait(copier, text(draft, "%d", copier->tile_count), name);
    } else {
        write_wait(copier, "1", text(draft, "&%s[0]", name));
        write_sum(copier, copier->tiles[0].name, copier->width);
        copier->tiles[0].was_read = true;
        write_wait(copier, text(draft, "%d", copier->tile_count - 1), text(draft, "%s + 1", name));
    }
}

void write_double_buffer(Copier *copier, Tile *tile)
{
    Draft *draft = copier->draft;
    prepare(copier, tile, true);
    int width = copier->width;
    const char *source = far_side(copier, true);
    bool rotates = chance(draft, 40);
    const char *next = text(draft, "`1 - now$!now$now ^ 1$(step + 1) %% 2`");
    line(draft, "{");
    line(draft, "event_t %s;", rotates ? "current, coming" : "slot[2]");
    line(draft, "int steps = `3$n + 1`;");
    line(draft, "%s = async_work_group_copy(%s, %s, %d, 0);", rotates ? "coming" : "slot[0]",
         tile->name, source, width);
    line(draft, "for (int step = 0; step < steps; step++) {");
    line(draft, "int now = step `& 1$%% 2`;");
    if (rotates)
        line(draft, "current = coming;");
    line(draft, "if (`step + 1 < steps$step < steps - 1`)");
    line(draft, "    %s = async_work_group_copy(%s + (%s) * %d, %s + (step + 1) * %d, %d, 0);",
         rotates ? "coming" : text(draft, "slot[%s]", next), tile->name, next, width, source, width,
         width);
    write_wait(copier, "1", rotates ? "&current" : "&slot[now]");
    write_sum(copier, text(draft, "%s + now * %d", tile->name, width), width);
    write_barrier(copier, false);
    line(draft, "}");
    line(draft, "}");
}

// The second copy reads what the first wrote.
void write_round_trip(Copier *copier, Tile *from, Tile *to)
{
    Draft *draft = copier->draft;
    prepare(copier, from, false);
    prepare(copier, to, true);
    const char *far = far_side(copier, false);
    const char *name = fresh_name(draft, "trip");
    int count = (ROWS - 1) * copier->width;
    line(draft, "event_t %s = async_work_group_copy(%s, %s, %d, 0);", name, far, from->name, count);
    write_wait(copier, "1", text(draft, "&%s", name));
    line(draft, "%s = async_work_group_copy(%s + 1, %s`$ + 2`, %d, 0);", name, to->name, far,
         count);
    write_wait(copier, "1", text(draft, "&%s", name));
}
