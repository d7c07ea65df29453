// Arrangements of copies and events that are more than one copy and its wait.
#include "testsuite/fuzz/generator/copies.h"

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

// What the first copy brings decides the second.
void write_steered_copy(Copier *copier, Tile *tile)
{
    Draft *draft = copier->draft;
    Tile *other = next_tile(copier, tile);
    prepare(copier, tile, true);
    prepare(copier, other, true);
    const char *name = fresh_name(draft, "steer");
    line(draft, "__local %s *%s_at = %s + 1;", copier->type, name, tile->name);
    line(draft, "event_t %s = async_work_group_copy(%s, %s, 4, 0);", name, tile->name,
         far_side(copier, true));
    write_wait(copier, "1", text(draft, "&%s", name));
    const char *value = text(draft, "((int)`%s[1]$*%s_at` & 7)", tile->name, name);
    bool steers_count = chance(draft, 50);
    line(draft, "event_t %s_next = async_work_group_copy(%s, %s + %s, %s, 0);", name, other->name,
         far_side(copier, true), steers_count ? "0" : value, steers_count ? value : "8");
    write_wait(copier, "1", text(draft, "&%s_next", name));
    tile->was_read = true;
}
