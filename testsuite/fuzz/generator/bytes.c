// A kernel over bytes.
#include "testsuite/fuzz/generator/bytes.h"
#include "testsuite/fuzz/generator/names.h"
#include "testsuite/fuzz/host/layout.h"

static void write_run(Scope *scope)
{
    static const int counts[] = {2, 4, 5, 8, 8, 12, 16, 16, 19, 32};
    Draft *draft = scope->draft;
    const char *first = text(draft, "`0$0$1$n$n * 4$(h & 15)$shift`");
    line(draft, "`int$uint$size_t` from = %s;", first);
    int count = PICK(draft, counts);
    int before = scope->is_plain ? count : between(draft, 1, count);
    const char *origin = text(draft, "`from$from$from$from$shift$held.at`");
    bool stores = chance(draft, 40);
    for (int done = 0, part = before; done < count; done += part, part = count - done) {
        const char *index = text(draft, "%s + %d", origin, done);
        if (done && chance(draft, 20))
            line(draft, "from `++$+= n & 1`;");
        else if (done)
            write_hazard(scope, NULL, index);
        if (!stores || chance(draft, 40))
            write_reads(scope, STREAM_IN, index, part);
        if (stores)
            write_stores(scope, index, part);
        if (!done && chance(draft, 30))
            line(draft, "uint kept = %s;",
                 element(scope, STREAM_IN, text(draft, "%s + %d", origin, part)));
        else if (!done)
            line(draft, "uint kept = h;");
    }
    line(draft, "if (n & 2) h += kept;");
}

static void write_record(Scope *scope)
{
    Draft *draft = scope->draft;
    Scope inner = *scope;
    const char *type = fresh_name(draft, "Record@_");
    define(draft, "typedef struct { uchar tag[%s]; `uchar$char` bytes[%d]; } %s;",
           tunable_number(scope->draft, between(draft, 1, 9), 2), 4 * LONGEST + 100, type);
    line(draft, "__global const %s *record = (__global const %s *)%s;", type, type,
         stream_start(scope, STREAM_IN));
    inner.streams[STREAM_IN].pointer = "record->bytes";
    inner.streams[STREAM_IN].offset = NULL;
    inner.streams[STREAM_IN].type = "__global const uchar";
    line(draft, "for (int i = 0; i < `n$16$64`; i++) {");
    write_reads(&inner, STREAM_IN, "i", 1);
    line(draft, "}");
    write_reads(&inner, STREAM_IN, "100", between(draft, 0, 9));
}

static void write_piece(Scope *scope)
{
    Draft *draft = scope->draft;
    bool is_conditional = chance(draft, 6);
    if (is_conditional)
        line(draft, "%s", varying_condition(draft));
    if (!scope->may_barrier && chance(draft, 8)) // work-items part ways
        line(draft,
             "`if (h & 1)$if (get_global_id(0))$for (uint pass = h & 1; pass < 2; pass++)` {");
    else
        line(draft, "`{${${${${$if (n != 1) {$for (int pass = 0; pass < 2; pass++) {`");
    int kind = between(draft, 0, 19);
    if (kind < 15)
        write_loop(scope);
    else if (kind < 19)
        write_run(scope);
    else
        write_record(scope);
    line(draft, "}");
    if (is_conditional)
        line(draft, "#endif");
}

static void write_pieces(Scope *scope)
{
    line(scope->draft, "int moves = 9, shift = n & 3, spare = 2, shifts[2] = {1, 2};");
    line(scope->draft, "int *alias = &`shift$spare$spare`;");
    line(scope->draft, "struct { int at; } held = {n & 7};");
    write_collisions(scope->draft);
    Scope inner = *scope;
    open_redirected_block(scope->draft, inner.streams);
    write_piece(&inner);
    if (chance(scope->draft, 20))
        write_piece(&inner);
    line(scope->draft, "}");
}

static const char *element_type(Draft *draft)
{
    if (chance(draft, 8)) {
        draft->sample->may_be_odd = false;
        return varying_macro(draft, "uchar", text(draft, "`char$ushort$uint`"));
    }
    if (chance(draft, 85))
        return text(draft, "`uchar$uchar$uchar$char$unsigned char`");
    const char *name = fresh_name(draft, "Byte@_");
    define(draft, "typedef `uchar$signed char` %s;", name);
    return name;
}

static void write_helper(Scope scope)
{
    Draft *draft = scope.draft;
    line(draft,
         "`$static `uint work@(%s *src, %s *table, %s *dst, __global uint *sums, int n, uint h)",
         scope.streams[STREAM_IN].type, scope.streams[STREAM_KEY].type,
         scope.streams[STREAM_OUT].type);
    line(draft, "{");
    scope.leave = "return h;";
    write_pieces(&scope);
    line(draft, "return h;");
    line(draft, "}");
}

static void declare_streams(Scope *scope, bool as_pointers)
{
    static const char *const buffers[] = {"in", "key", "out"};
    static const char *const shifts[] = {"a", "a", "b"};
    Draft *draft = scope->draft;
    for (StreamId id = 0; id < STREAM_COUNT; id++) {
        const char *offset = chance(draft, 85)
                                 ? text(draft, "id * pitch + %s", shifts[id])
                                 : text(draft, "mad24((int)id, pitch, %s)", shifts[id]);
        declare_stream(draft, &scope->streams[id], buffers[id], offset, as_pointers);
    }
}

static void add_byte_launch(Draft *draft, const char *length, int a, int b, const char *out)
{
    int items = draft->family->is_staged ? 3 : 2;
    add_launch(draft,
               "global = %d\nlocal = %d\nn = %s\npitch = %d\na = %d\nb = %d\nstride = 0\n"
               "in = random(global * pitch)\nkey = random(global * pitch)\nout = %s\n"
               "totals = random(global)\n",
               items, items, length, PITCH + between(draft, 0, 1) * 5, MARGIN + a, MARGIN + b, out);
}

static void add_byte_launches(Draft *draft)
{
    const char *distinct = "random(global * pitch)";
    int a = between(draft, 0, 15);
    int b = between(draft, 0, 15);
    add_byte_launch(draft,
                    text(draft, draft->family->is_staged ? "`131$192$256`" : "`64$67$96$128$160`"),
                    0, 0, distinct);
    add_byte_launch(draft, text(draft, "`0$1$3$15$17$33$49`"), a, b, distinct);
    if (draft->sample->may_alias)
        add_byte_launch(draft, text(draft, "`36$50$70`"), a, a + b % 4 * (b / 4 - 1), "same(in)");
}

void write_byte_kernel(Draft *draft)
{
    Sample *sample = draft->sample;
    sample->may_be_odd = !draft->family->is_padded;
    bool has_restrict = choose_restrict(draft);
    Scope scope = {.draft = draft, .leave = "goto done;", .is_plain = chance(draft, 60)};
    scope.may_barrier = !scope.is_plain && chance(draft, 10);
    const char *type = element_type(draft);
    const char *qualifier = !scope.is_plain && chance(draft, 5) ? "volatile " : "";
    const char *constness = draft->family->has_macro_traps ? "" : "`const $const $`";
    scope.streams[STREAM_IN] =
        (Stream){text(draft, "__global %s%s%s", constness, qualifier, type), "src", NULL};
    scope.streams[STREAM_KEY] =
        (Stream){text(draft, "`__constant$__global const` %s", type), "table", NULL};
    scope.streams[STREAM_OUT] =
        (Stream){text(draft, "__global %s%s", qualifier, type), "dst", NULL};

    bool has_helper = chance(draft, draft->family->is_staged ? 5 : 20);
    if (has_helper)
        write_helper(scope);
    open_kernel(draft, scope.streams, has_restrict);
    if (!scope.may_barrier && chance(draft, 20))
        line(draft, "`n = max(n - (int)id * 64, 0);$n >>= id;$if (id == 1 && n & 1) return;`");
    declare_streams(&scope, has_helper);
    if (has_helper) {
        line(draft, "h = work@(src, table, dst, sums, n, h);");
    } else {
        if (scope.is_plain || chance(draft, 50))
            scope.leave = "{ *sums = h; return; }";
        write_pieces(&scope);
    }
    line(draft, "%s*sums ^= h;", g_str_has_prefix(scope.leave, "goto") ? "done: " : "");
    line(draft, KERNEL_END);
    add_byte_launches(draft);
}
