// Loops over rows and columns, with sums in memory and recurrences. The counter is `j`.
#include "testsuite/fuzz/generator/elements.h"
#include "testsuite/fuzz/generator/names.h"

enum { MIDDLE = 600 }; // where a column starts, so that it may run either way

typedef enum { ALONG_ROW, DOWN_COLUMN, BY_POINTERS } Walk;

typedef struct {
    Work *work;
    Walk walk;
    const char *index; // of this iteration's element
    const char *bound;
    int width;        // neighbours that an iteration has
    bool is_nested;   // in a loop over `i`
    bool skips_first; // `j` is never 0
    bool may_continue;
} Sweep;

static const char *row_index(Sweep *sweep)
{
    Draft *draft = sweep->work->draft;
    if (sweep->width > 1)
        return text(draft, "`j * %d$mad24((int)j, %d, 0)`", sweep->width, sweep->width);
    if (sweep->is_nested && chance(draft, 60))
        return "i * n + j";
    return text(draft, "`j$j$j$j$j$j + 1$j + (n & 3)$140 - j$%s - j`", sweep->bound);
}

static const char *column_index(Sweep *sweep)
{
    return text(
        sweep->work->draft,
        "`%d + j * stride$%d + j * stride$j * stride + %d$(uint)j * pace + %du$"
        "mad24((int)j, stride, %d)$%d - (int)j * stride$j * (n & 7)$j * (uchar)(pace + 4)`%s",
        MIDDLE, MIDDLE, MIDDLE, MIDDLE, MIDDLE, MIDDLE, sweep->is_nested ? "`$ + i`" : "");
}

// The loop does not change this index, which is often one that it also walks over.
static Cell fixed_cell(Sweep *sweep, StreamId stream)
{
    Draft *draft = sweep->work->draft;
    const char *index = text(draft, "`0$0$1$5$n / 2$n$500`");
    if (sweep->walk != ALONG_ROW && chance(draft, 50))
        index = text(draft, "%d`$ + 3$ + 3 * stride$ - 4`", MIDDLE);
    if (sweep->is_nested && chance(draft, 70))
        index = text(draft, "%s + i", index);
    return (Cell){stream, index, between(draft, 0, MEMBER_LIMIT)};
}

// Part `part` of what this iteration has: its members first, then its neighbours.
static Cell moving_cell(Sweep *sweep, StreamId stream, int part)
{
    int neighbour = part / MAX(sweep->work->elements[stream]->members, 1) % sweep->width;
    const char *index =
        neighbour ? text(sweep->work->draft, "%s + %d", sweep->index, neighbour) : sweep->index;
    return (Cell){stream, index, part};
}

// Calls a helper of several statements that takes the stream's pointer.
static const char *call_helper(Work *work, Cell cell, const char *term)
{
    Draft *draft = work->draft;
    const Stream *stream = &work->streams[cell.stream];
    Work inner = *work;
    inner.streams[cell.stream] = (Stream){stream->type, "p", NULL};
    Cell parameter = {cell.stream, "at", cell.member};
    const char *name = fresh_name(draft, "touch@_");
    const char *old = load(&inner, parameter);
    const char *last = term ? store(&inner, parameter, "v") : "";
    define(draft,
           "%s %s(%s *p, int at, %s v)\n{\n    %s old = %s;\n    v = v + old;\n    %s\n"
           "    return v;\n}",
           work->value, name, stream->type, work->value, work->value, old, last);
    return text(draft, "%s(%s, %s, %s)", name, start_of(draft, stream), cell.index,
                term ? term : text(draft, "(%s)1", work->value));
}

static Cell second_operand(Sweep *sweep, int part)
{
    Draft *draft = sweep->work->draft;
    StreamId stream = chance(draft, 70) ? STREAM_KEY : chance(draft, 50) ? STREAM_IN : STREAM_OUT;
    switch (between(draft, 0, sweep->walk == BY_POINTERS ? 0 : 9)) {
    case 1:
    case 2:
        return fixed_cell(sweep, stream);
    case 3:
        return (Cell){stream, text(draft, "j `/ 2$/ 2$>> 1$/ 4$/ 3`"), part};
    case 4:
        return (Cell){stream, text(draft, "j %% `(n + 1)$((b & 7) + 1)$5$16`"), part};
    case 5:
        return (Cell){stream, column_index(sweep), part};
    case 6:
        return (Cell){stream, "j", part};
    default:
        return moving_cell(sweep, stream, part);
    }
}

static const char *random_term(Sweep *sweep, int part)
{
    Work *work = sweep->work;
    Draft *draft = work->draft;
    Cell cell = moving_cell(sweep, chance(draft, 88) ? STREAM_IN : STREAM_OUT, part);
    if (sweep->walk == ALONG_ROW && chance(draft, 5))
        cell.index = "j / 2";
    const char *x = chance(draft, 6) ? call_helper(work, cell, NULL) : load(work, cell);
    if (chance(draft, 50))
        return term_of(work, x);
    return product_of(work, x, load(work, second_operand(sweep, part)));
}

// A statement's start, which may make it conditional.
static const char *condition(Sweep *sweep, int percent)
{
    Draft *draft = sweep->work->draft;
    if (!chance(draft, percent))
        return "";
    if (chance(draft, 40))
        return text(draft, "if (`j & 1$j > 20$n > 40$stride < 0$j == n`) ");
    return text(draft, "if (%s) ", test_of(sweep->work, moving_cell(sweep, STREAM_IN, 0)));
}

static void write_sum_in_memory(Sweep *sweep, Cell cell, int part)
{
    Work *work = sweep->work;
    Draft *draft = work->draft;
    const char *head = condition(sweep, 20);
    const char *term = random_term(sweep, part);
    int kind = between(draft, 0, 19);
    if (kind == 0)
        line(draft, "%s%s", head, store(work, cell, term));
    else if (kind == 1)
        line(draft, "%s%s;", head, call_helper(work, cell, term));
    else
        line(draft, "%s%s", head, update(work, cell, term));
    if (kind == 2)
        line(draft, "%s", accumulate(work, term_of(work, load(work, cell))));
    else if (kind == 3)
        line(draft, "sums[0] += j;");
}

static void write_recurrence(Sweep *sweep)
{
    Work *work = sweep->work;
    Draft *draft = work->draft;
    int member = between(draft, 0, MEMBER_LIMIT);
    Cell here = {STREAM_OUT, "j", member};
    Cell before = {STREAM_OUT, text(draft, "`j - 1$j - 1$j - 1$j - 1$j + 1$(long)j - 2`"), member};
    if (sweep->walk == DOWN_COLUMN) {
        here.index = text(draft, "%d + (int)j * stride", MIDDLE);
        before.index = text(draft, "%d + ((int)j - 1) * stride", MIDDLE);
    }
    const char *term = random_term(sweep, member);
    const char *old = as_value(work, load(work, before));
    if (!sweep->skips_first && chance(draft, 50)) {
        line(draft, "if (`j > 0$j != 0$j`) %s",
             store(work, here, text(draft, "%s + %s", old, term)));
        if (chance(draft, 60))
            line(draft, "else %s", store(work, here, term));
        return;
    }
    if (!sweep->skips_first)
        old = text(draft, "(`j == 0 ? acc : %s$j > 0 ? %s : acc`)", old, old);
    const char *head = condition(sweep, work->is_plain ? 0 : 20);
    line(draft, "%s%s", head, store(work, here, text(draft, "%s + %s", old, term)));
}

// Over all that an iteration has, but for a gap now and then.
static void write_parts(Sweep *sweep, int kind)
{
    Work *work = sweep->work;
    Draft *draft = work->draft;
    int parts = sweep->width * MAX(work->elements[STREAM_OUT]->members, 1);
    int gap = parts > 1 && chance(draft, 20) ? between(draft, 0, parts - 1) : -1;
    for (int part = 0; part < parts; part++) {
        if (part == gap)
            continue;
        const char *head = condition(sweep, work->is_plain ? 0 : 15);
        const char *term = random_term(sweep, part);
        Cell target = moving_cell(sweep, STREAM_OUT, part);
        if (kind == 1 && chance(draft, 20))
            term = load(work, moving_cell(sweep, STREAM_IN, part));
        line(draft, "%s%s", head,
             kind == 0   ? accumulate(work, term)
             : kind == 1 ? store(work, target, term)
                         : update(work, target, term));
    }
}

static void write_obstacle(Sweep *sweep)
{
    Work *work = sweep->work;
    Draft *draft = work->draft;
    int kind = between(draft, 0, 5);
    if (kind < 3) {
        const char *head = condition(sweep, 100);
        line(draft, "%s%s;", head,
             sweep->may_continue ? "`break$continue$return`" : "`break$return`");
    } else if (kind == 3) {
        line(draft, "if (j == 9) `stride = -stride$stride = 1$pace = -pace$stride /= 2`;");
    } else {
        Cell anywhere = {STREAM_OUT, text(draft, "`h & 15$j * 7 %% 11$%d + (j & 3)`", MIDDLE), 0};
        line(draft, "%s",
             kind == 4 ? store(work, anywhere, "acc")
                       : accumulate(work, term_of(work, load(work, anywhere))));
    }
}

static void write_statements(Sweep *sweep)
{
    Work *work = sweep->work;
    Draft *draft = work->draft;
    int count = chance(draft, 65) ? 1 : between(draft, 2, 3);
    int obstacle = work->is_plain ? -1 : between(draft, 0, count);
    for (int done = 0; done <= count; done++) {
        if (done == obstacle)
            write_obstacle(sweep);
        if (done == count)
            break;
        int kind = between(draft, 0, sweep->walk == BY_POINTERS ? 4 : 11);
        if (kind < 6) {
            write_parts(sweep, kind % 3);
        } else if (kind < 10) {
            for (int cells = chance(draft, 70) ? 1 : 2; cells > 0; cells--)
                write_sum_in_memory(sweep, fixed_cell(sweep, STREAM_OUT), cells - 1);
        } else {
            write_recurrence(sweep);
        }
    }
    if (draft->family->has_macro_traps && sweep->may_continue && chance(draft, 30))
        write_vanishing(draft, "stride", "it = -it");
    if (draft->family->has_macro_traps && chance(draft, 20))
        write_vanishing(draft, "acc", store(work, fixed_cell(sweep, STREAM_OUT), "it"));
}

// Returns the statement that must end the body, which may be empty.
static const char *open_sweep(Sweep *sweep)
{
    Draft *draft = sweep->work->draft;
    const char *type = text(draft, "`int$int$int$int$uint$size_t$long$ushort`");
    const char *bound = sweep->bound;
    int first = sweep->skips_first;
    int form = between(draft, 0, 13);
    sweep->may_continue = form > 2 && sweep->walk != BY_POINTERS;
    if (form < 3)
        line(draft, "%s j = %d;", type, first);
    switch (form) {
    case 0:
        line(draft, "`while (1)$for (;;)` {");
        line(draft, "if (`j >= %s$!(j < %s)`) break;", bound, bound);
        return "j++;";
    case 1:
        line(draft, "while (j < %s) {", bound);
        return "j++;";
    case 2:
        // It runs once whatever the bound, and `bound - j` must not wrap then.
        line(draft, "%s`while (1)$for (;;)` {",
             first && g_str_equal(type, "uint") ? "if (n > 0) " : "");
        return text(draft, "if (++j >= %s) break;", bound);
    case 3:
        line(draft, "for (%s j = %d; `n > 0 && j < %s$j < %s && n > 0$stride && j < %s`; j++) {",
             type, first, bound, bound, bound);
        return "";
    case 4:
    case 5:
        line(draft, "for (int j = %s - 1; j >= %d; j--) {", bound, first);
        return "";
    default:
        line(draft, "for (%s j = %d; j `<$<$<$<=` %s; `j++$j++$j++$++j$j += 2`) {", type, first,
             bound);
        return "";
    }
}

static void close_sweep(Draft *draft, const char *last)
{
    if (*last)
        line(draft, "%s", last);
    line(draft, "}");
}

static void write_pointer_sweep(Sweep *sweep)
{
    Work *outer = sweep->work;
    Work inner = *outer;
    Draft *draft = outer->draft;
    const char *bumps = "";
    const char *step =
        text(draft, "`%d$%d$-%d$stride$stride`", sweep->width, sweep->width, sweep->width);
    for (StreamId id = 0; id < STREAM_COUNT; id++) {
        const char *name = text(draft, "walker%u", id);
        line(draft, "%s *%s = %s + %d;", outer->streams[id].type, name,
             start_of(draft, &outer->streams[id]), MIDDLE);
        inner.streams[id] = (Stream){outer->streams[id].type, name, NULL};
        bumps = text(draft, "%s%s%s += %s", bumps, id ? ", " : "", name,
                     chance(draft, 80) ? step : "1");
    }
    Sweep moving = *sweep;
    moving.work = &inner;
    moving.index = "0";
    const char *end = open_sweep(&moving);
    write_statements(&moving);
    if (chance(draft, 40))
        line(draft, "%s", update(outer, fixed_cell(sweep, STREAM_OUT), random_term(&moving, 0)));
    line(draft, "%s;", bumps);
    close_sweep(draft, end);
    line(draft, "h += walker0 - %s;", start_of(draft, &outer->streams[STREAM_IN]));
}

void write_element_loop(Work *work)
{
    static const Walk walks[] = {ALONG_ROW,   ALONG_ROW,   ALONG_ROW,  ALONG_ROW,
                                 DOWN_COLUMN, DOWN_COLUMN, BY_POINTERS};
    Draft *draft = work->draft;
    Sweep sweep = {.work = work, .walk = PICK(draft, walks), .width = 1, .bound = "n"};
    if (chance(draft, 25))
        sweep.bound = tunable_number(draft, between(draft, 1, chance(draft, 50) ? 20 : 130), 16);
    if (!work->elements[STREAM_OUT]->members && chance(draft, 15))
        sweep.width = between(draft, 2, 4);
    sweep.skips_first = chance(draft, 25);
    sweep.is_nested = chance(draft, 20);
    if (sweep.is_nested) {
        line(draft, "for (int i = 0; i < `2$3$(a & 3)`; i++) {");
        if (chance(draft, 50))
            line(draft, "%s", store(work, fixed_cell(&sweep, STREAM_OUT), "acc"));
    }
    if (sweep.walk == BY_POINTERS) {
        write_pointer_sweep(&sweep);
    } else {
        sweep.index = sweep.walk == ALONG_ROW ? row_index(&sweep) : column_index(&sweep);
        const char *end = open_sweep(&sweep);
        write_statements(&sweep);
        close_sweep(draft, end);
    }
    if (sweep.is_nested)
        line(draft, "}");
}

// A product of small matrices, or a run of neighbours with no loop.
void write_constant_nest(Work *work)
{
    Draft *draft = work->draft;
    if (chance(draft, 40)) {
        Sweep run = {.work = work, .walk = BY_POINTERS, .index = text(draft, "`0$1$n$n * 4`")};
        run.width = between(draft, 2, work->elements[STREAM_OUT]->members ? 3 : 9);
        line(draft, "const int j = n;");
        write_parts(&run, between(draft, 0, 2));
        return;
    }
    const char *side = tunable_number(draft, chance(draft, 60) ? 4 : between(draft, 2, 5), 3);
    Cell result = {STREAM_OUT, text(draft, "`i * %s + j$i * %s + j$j * %s + i`", side, side, side),
                   0};
    const char *x = load(work, (Cell){STREAM_IN, text(draft, "i * %s + k", side), 0});
    const char *y = load(work, (Cell){chance(draft, 70) ? STREAM_KEY : STREAM_IN,
                                      text(draft, "k * %s + j", side), 1});
    const char *product = product_of(work, x, y);
    bool is_in_memory = chance(draft, 40);
    line(draft, "for (int i = 0; i < %s; i++) {", side);
    line(draft, "for (int j = 0; j < %s; j++) {", side);
    line(draft, "%s sum = (%s)0;", work->value, work->value);
    line(draft, "for (int k = 0; k `< %s$< %s$<= j`; k++)", side, side);
    line(draft, "    %s",
         is_in_memory ? update(work, result, product) : text(draft, "sum += %s;", product));
    if (!is_in_memory)
        line(draft, "%s", store(work, result, "sum"));
    line(draft, "}");
    line(draft, "}");
}
