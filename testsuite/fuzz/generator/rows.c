// Loops that copy a tile row by row.
#include "testsuite/fuzz/generator/copies.h"

typedef struct {
    Copier *copier;
    bool is_incoming;
    bool is_fixed;     // it runs at least once
    const char *count; // of iterations
    const char *row;   // the iteration's number, from 0
    const char *width; // if not NULL, a variable that holds a row's length
} Rows;

// Declares what it needs, and returns the loop's header. The counter `r` may outlive the loop.
static const char *rows_header(Rows *rows, bool *counter_stays)
{
    Draft *draft = rows->copier->draft;
    const char *count = rows->count;
    const char *type = text(draft, "`int$long`");
    const char *rest = NULL;
    switch (between(draft, 0, 9)) {
    case 0:
        rest = text(draft, "-1; r < %s - 1; r++", count);
        rows->row = "(r + 1)";
        break;
    case 1:
        rest = text(draft, "a - 2; r <= a + %s - 3; r += 1", count);
        rows->row = "(r - a + 2)";
        break;
    case 2:
        rest = text(draft, "1; r < 3 * %s`$ + 1$ - 1`; r += 3", count);
        rows->row = "(r / 3)";
        break;
    case 3:
        rest = text(draft, "%s - 1; r >= 0; r--", count);
        rows->row = "r";
        break;
    default:
        type = text(draft, "`int$int$uint$size_t$uchar`");
        rest = text(draft, "0; r `<$<$<$!=` %s; `r++$++r`", count);
        rows->row = "r";
    }
    *counter_stays = chance(draft, 20);
    if (*counter_stays)
        line(draft, "%s r;", type);
    return text(draft, "for (%s%sr = %s)", *counter_stays ? "" : type, *counter_stays ? "" : " ",
                rest);
}

// Where rows may collide, a later one lands on an earlier one.
static const char *row_number(const Rows *rows, bool may_collide)
{
    Draft *draft = rows->copier->draft;
    const char *row = rows->row;
    if (may_collide && chance(draft, 12))
        return text(draft, "`(%s %% 3)$min((int)%s, 2)$(%s / 2)$((uchar)(%s * 128) / 128)`", row,
                    row, row, row);
    return text(draft, "`%s$%s$%s$(3 - %s)`", row, row, row, row);
}

// The call, up to its event.
static const char *row_copy(const Rows *rows, const Tile *tile, bool may_collide)
{
    Copier *copier = rows->copier;
    Draft *draft = copier->draft;
    int width = copier->width;
    bool is_strided = chance(draft, 10);
    int near_pitch = may_collide && chance(draft, 12) ? between(draft, 0, width - 1) : width;
    int far_pitch = may_collide && chance(draft, 12) ? width / 2
                    : is_strided                     ? 2 * width
                                                     : width + between(draft, 0, width);
    const char *pitch = text(draft, "%d", near_pitch);
    if (may_collide && chance(draft, 15))
        pitch = chance(draft, 50) ? varying_macro(draft, pitch, "1")
                                  : text(draft, "min(a, %d)", near_pitch);
    else if (may_collide && draft->family->has_edges && chance(draft, 50))
        pitch = text(draft, "(%d + pad)", width);
    else if (may_collide && draft->family->has_collisions && chance(draft, 50))
        pitch = "(a & 3)";
    const char *near =
        text(draft, "%s + %s * %s", tile->name, row_number(rows, may_collide), pitch);
    const char *start = far_side(copier, rows->is_incoming);
    const char *far =
        text(draft, "%s + %s * %d", start,
             chance(draft, 25) ? row_number(rows, may_collide) : rows->row, far_pitch);
    const char *count = rows->width ? rows->width
                                    : text(draft, "`%d$%d$%d$%d - 1$n$%s + 1`", width, width, width,
                                           width, rows->row);
    return text(draft, "async_work_group_%scopy(%s, %s, %s%s", is_strided ? "strided_" : "",
                rows->is_incoming ? near : far, rows->is_incoming ? far : near, count,
                is_strided ? ", 2" : "");
}

// Returns the number of braces that it leaves open.
static int write_row_guard(Rows *rows)
{
    Draft *draft = rows->copier->draft;
    if (rows->width) {
        line(draft, "if (%s > 0) {", rows->width);
        return 1;
    }
    int kind = between(draft, 0, 19);
    if (kind < 2)
        line(draft, "if (%s == `1$n`) `continue$break`;", rows->row);
    else if (kind < 5)
        line(draft, "if (%s `< n$!= 1$>= n`) {", rows->row);
    return kind >= 2 && kind < 5;
}

static void write_rows_waiting_each(Rows *rows, Tile *tile, Tile *other, const char *header)
{
    Copier *copier = rows->copier;
    Draft *draft = copier->draft;
    if (chance(draft, 12)) { // as at the edge of an image, where it may be negative
        rows->width = "rest";
        line(draft, "int rest = min(%d, 3 * n - 4);", copier->width);
    }
    line(draft, "%s {", header);
    if (chance(draft, 30)) {
        line(draft, "`int$const int$uint` row = %s;", rows->row);
        rows->row = "row";
    }
    int braces = write_row_guard(rows);
    line(draft, "event_t done = %s, 0);", row_copy(rows, tile, true));
    if (other)
        line(draft, "done = %s, done);", row_copy(rows, other, true));
    write_wait(copier, "1", "&done");
    if (chance(draft, 10)) {
        write_sum(copier, tile->name, copier->width);
        // Not noted for the tiles, as a guard may skip it.
        line(draft, "barrier(CLK_LOCAL_MEM_FENCE);");
    } else if (chance(draft, 10)) {
        line(draft, "h = h * 7 + %s;", rows->row);
    }
    for (int i = 0; i <= braces; i++)
        line(draft, "}");
}

static void write_rows_by_pointers(Rows *rows, const Tile *tile, const char *header)
{
    Copier *copier = rows->copier;
    Draft *draft = copier->draft;
    int width = copier->width;
    line(draft, "__local %s *near = %s;", copier->type, tile->name);
    line(draft, "__global %s%s *far = %s;", rows->is_incoming ? "const " : "", copier->type,
         far_side(copier, rows->is_incoming));
    line(draft, "%s {", header);
    line(draft, "event_t done = async_work_group_copy(%s, %d`$$ - 1`, 0);",
         rows->is_incoming ? "near, far" : "far, near", width);
    write_wait(copier, "1", "&done");
    line(draft, "`$$$$if (n & 1) `near += `%d$%d$%d$2$n`;", width, width, width);
    line(draft, "far += `%d$%d + n$%d$3`;", width, width, 2 * width);
    line(draft, "}");
    line(draft, "h += near - %s;", tile->name);
}

static void write_rows_waiting_once(Rows *rows, const Tile *tile, const char *header)
{
    Copier *copier = rows->copier;
    Draft *draft = copier->draft;
    const char *copy = row_copy(rows, tile, false);
    bool is_chain = chance(draft, 50);
    if (is_chain) {
        line(draft, "event_t rows = 0;");
        line(draft, "%s rows = %s, rows);", header, copy);
    } else {
        line(draft, "event_t rows[%d];", ROWS);
        line(draft, "%s rows[%s] = %s, 0);", header, rows->row, copy);
    }
    if (chance(draft, 20))
        line(draft, "h = h * 5 + me;");
    bool is_guarded = !rows->is_fixed || chance(draft, 30);
    if (is_guarded)
        line(draft, "%s{", rows->is_fixed ? "" : "if (n > 0) ");
    write_wait(copier, is_chain ? "1" : rows->count, is_chain ? "&rows" : "rows");
    if (is_guarded)
        line(draft, "}");
}

void write_rows(Copier *copier, Tile *tile)
{
    Draft *draft = copier->draft;
    Rows rows = {.copier = copier, .is_incoming = chance(draft, 70), .count = "n"};
    Tile *other = chance(draft, 20) ? next_tile(copier, tile) : NULL;
    prepare(copier, tile, rows.is_incoming);
    if (other)
        prepare(copier, other, rows.is_incoming);
    rows.is_fixed = chance(draft, 60);
    if (rows.is_fixed)
        rows.count = chance(draft, 15) ? varying_macro(draft, "4", "2") : "4";
    line(draft, "{");
    bool counter_stays = false;
    const char *header = rows_header(&rows, &counter_stays);
    int kind = between(draft, 0, 9);
    if (kind < 6)
        write_rows_waiting_each(&rows, tile, other, header);
    else if (kind < 7)
        write_rows_by_pointers(&rows, tile, header);
    else
        write_rows_waiting_once(&rows, tile, header);
    if (counter_stays)
        line(draft, "h = h * 3 + (r < 0) + r;");
    line(draft, "}");
}
