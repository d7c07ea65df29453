// Pairs of copies whose order matters only in an unusual launch, or in another build.
#include "testsuite/fuzz/generator/copies.h"
#include "testsuite/fuzz/generator/names.h"
#include "testsuite/fuzz/host/layout.h"

static void write_copy_and_wait(Copier *copier, const char *to, const char *from, int count)
{
    Draft *draft = copier->draft;
    const char *name = fresh_name(draft, "edge");
    line(draft, "event_t %s = async_work_group_copy(%s, %s, %d, 0);", name, to, from, count);
    write_wait(copier, "1", text(draft, "&%s", name));
}

// They are neighbours, unless ids have an offset, the last group is smaller, or `pad` wraps.
static void write_neighbouring_stores(Copier *copier, Tile *tile, Tile *other)
{
    Draft *draft = copier->draft;
    prepare(copier, tile, false);
    prepare(copier, other, false);
    const char *far = far_side(copier, false);
    int count = copier->width;
    const char *first = "0";
    const char *second = "get_local_size(0)";
    switch (between(draft, 0, 4)) {
    case 0:
    case 1:
        first = "(get_global_id(0) - get_local_id(0))";
        second = text(draft, "get_group_id(0) * get_local_size(0) + %d", count);
        break;
    case 2:
        second = text(draft, "(%d + pad)", count);
        break;
    default:
        count = GROUP_LIMIT;
    }
    write_copy_and_wait(copier, text(draft, "%s + %s", far, first), tile->name, count);
    write_copy_and_wait(copier, text(draft, "%s + %s", far, second), other->name, count);
}

// Between the copies, another build reads what the first brought.
static void write_hidden_use(Copier *copier, Tile *tile, Tile *other)
{
    Draft *draft = copier->draft;
    prepare(copier, tile, true);
    prepare(copier, other, true);
    write_copy_and_wait(copier, tile->name, far_side(copier, true), copier->width);
    if (copier->tile_count > 2 && chance(draft, 70))
        line(draft, "h += (uint)%s[me];",
             varying_macro(draft, next_tile(copier, other)->name, tile->name));
    else
        write_vanishing(draft, tile->name, "h += (uint)it[me]");
    write_copy_and_wait(copier, other->name, far_side(copier, true), copier->width);
}

void write_edge_pair(Copier *copier, Tile *tile)
{
    write_barrier(copier, false);
    if (chance(copier->draft, 60))
        write_neighbouring_stores(copier, tile, next_tile(copier, tile));
    else
        write_hidden_use(copier, tile, next_tile(copier, tile));
    write_barrier(copier, false);
}
