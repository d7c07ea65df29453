// Loops over bytes, in the forms that people write. None goes further than 300 steps of 4.
#include "testsuite/fuzz/generator/bytes.h"

static const char *loop_index(Scope *scope, const Loop *loop)
{
    Draft *draft = scope->draft;
    if (!loop->index)
        return "0";
    if (!scope->is_plain && chance(draft, 20))
        return text(draft,
                    "`(uchar)(i + 200)$(char)(i + 100) + 128$(i ^ 1)$(i & 63)$i / 2$"
                    "(int)((uint)i - 9u) + 9$(uint)i + 4294967295u + 1u$(ushort)(i - 5) %% 512$"
                    "400 - i$(short)i`");
    if (chance(draft, 12)) {
        const char *shift = text(draft, "`shift$held.at$*alias$shifts[1]$(%s & 7)`",
                                 element(scope, chance(draft, 50) ? STREAM_KEY : STREAM_OUT, "5"));
        return text(draft, "i * %d + %s", loop->scale, shift);
    }
    if (loop->scale > 1 && chance(draft, 25))
        return text(draft, "mad24((int)i, %d, 0)", loop->scale);
    if (loop->scale > 1)
        return text(draft, "i * %s",
                    tunable_number(scope->draft, loop->scale, loop->scale % 4 + 1));
    return text(draft, "`i$i$i$i$i + 1$i + n$i + (n & 7)$n + 310 - i`");
}

// Returns whether it leaves a block open.
static bool write_bounds_check(Scope *scope, const Loop *loop)
{
    Draft *draft = scope->draft;
    const char *low =
        text(draft, "`i$i$i + 7$2 * i$i + shift$(uchar)(i + 150)$(uint)i - 3u$90 - i`");
    const char *high = text(draft, "`n - 9$n / 2$70$(uint)n - 40u$(size_t)n$n + 50 - i`");
    if (loop->may_continue && chance(draft, 50)) {
        line(draft, "if (%s `>=$>$>=$<` %s) `break;$continue;${ h++; break; }`", low, high);
        return false;
    }
    if (chance(draft, 25))
        line(draft, "if (%s `>=$>` %s) h += 5; else {", low, high);
    else
        line(draft, "if (%s `<$<=$<$>` %s`$$ && i < 99$ && n > 3`) {", low, high);
    return true;
}

static void write_body(Scope *scope, const Loop *loop)
{
    Draft *draft = scope->draft;
    int width = loop->step * loop->scale;
    const char *index = loop_index(scope, loop);
    if (chance(draft, 10)) {
        line(draft, "`int$const int$size_t$uint` at = %s;", index);
        index = "at";
    }
    bool is_in_check =
        loop->index && !scope->may_barrier && chance(draft, 20) && write_bounds_check(scope, loop);
    int hazard = scope->is_plain ? -1 : between(draft, 0, 3);
    int shape = between(draft, 0, 9);
    if (hazard == 0)
        write_hazard(scope, loop, index);
    if (shape != 0)
        write_reads(scope, STREAM_IN, index,
                    width + (chance(draft, 12) ? between(draft, 1, 2) : 0));
    if (hazard == 1)
        write_hazard(scope, loop, index);
    if (shape == 1 || shape == 9)
        write_reads(scope, STREAM_KEY, index, width);
    if (shape <= 4 && loop->index && chance(draft, 15))
        write_stores(scope, "i", loop->step);
    else if (shape <= 4)
        write_stores(scope, index, width);
    if (chance(draft, 8))
        write_stores(scope, text(draft, "%s + `1$3$n$17`", index), width);
    if (is_in_check)
        line(draft, "}");
    if (hazard == 2)
        write_hazard(scope, loop, index);
}

static const char *loop_bound(Scope *scope)
{
    static const int counts[] = {3, 4, 8, 12, 16, 17, 20, 32, 33, 64, 100, 128};
    Draft *draft = scope->draft;
    if (chance(draft, 30)) {
        int count = PICK(draft, counts);
        return tunable_number(scope->draft, count, PICK(draft, counts));
    }
    if (!scope->may_barrier && !scope->is_plain && chance(draft, 15))
        return text(draft, "(%s & 127)",
                    element(scope, chance(draft, 50) ? STREAM_OUT : STREAM_IN, "9"));
    return text(draft, "`n$n$n$n$(n / 2)$min(n, 90)$(n & ~3)$(n / 2 + held.at)$(n / 2 + shift)`");
}

static const char *index_type(Scope *scope)
{
    Draft *draft = scope->draft;
    if (chance(draft, 5))
        return varying_macro(draft, "int", text(draft, "`ushort$ulong`"));
    return text(draft, "`int$int$int$uint$uint$size_t$long$short$ushort`");
}

static void write_rising_header(Scope *scope, Loop *loop, const char *bound)
{
    Draft *draft = scope->draft;
    const char *step = loop->step > 1
                           ? text(draft, "i += %s", tunable_number(scope->draft, loop->step, 1))
                           : text(draft, "`i++$i++$++i$i += 1$i = i + 1`");
    const char *start = text(draft, "`0$0$0$0$1$5$n / 3`");
    const char *type = index_type(scope);
    if (chance(draft, 8)) {
        bound = text(draft, "min((int)%s, 240)", bound);
        type = "uchar";
    }
    const char *test = chance(draft, 15) ? text(draft, "%s > i", bound)
                                         : text(draft, "`i <$i <$i <$i <=$i + 3 <` %s", bound);
    if (chance(draft, 10))
        test = text(draft, "%s && `i < 77$i != 40$(%s & 255) != 1$i + 8 < n`", test,
                    scope->may_barrier ? "n" : "h"); // a barrier needs a test that all agree on
    loop->may_skip = true;
    if (chance(draft, 20)) {
        line(draft, "%s i;", type);
        line(draft, "for (i = %s; %s; %s) {", start, test, step);
        write_body(scope, loop);
        line(draft, "}");
        line(draft, "h += i;");
        return;
    }
    if (chance(draft, 12))
        line(draft, "#pragma unroll `1$2`");
    line(draft, "for (%s i = %s; %s; %s) {", type, start, test, step);
    write_body(scope, loop);
    line(draft, "}");
}

static void write_other_header(Scope *scope, Loop *loop, const char *bound)
{
    Draft *draft = scope->draft;
    const char *last = NULL;
    switch (between(draft, 0, 6)) {
    case 0:
        line(draft, "for (`int$long$short` i = %s - 1; i `>= 0$> 0$> -1`; i -= %d) {", bound,
             loop->step);
        break;
    case 1:
        line(draft, "for (%s i = %s; `i-- > 0$i--$i > 0 && i--`;) {", index_type(scope), bound);
        break;
    case 2:
        line(draft, "for (%s i = 0, end = %s; i != end; i++) {", index_type(scope), bound);
        break;
    case 3:
        line(draft, "for (int i = `0$7`; i < (int)%s - 5; i += %d) {", bound, loop->step);
        break;
    case 4:
        line(draft, "for (int i = 0, left = %s; left > 0; left -= %d, i += %d) {", bound,
             loop->step, loop->step);
        loop->bound = "left";
        break;
    case 5:
        line(draft, "int i = 0, end = %s;", bound);
        line(draft, "while (i < end) {");
        loop->bound = "end";
        last = "}";
        break;
    default:
        line(draft, "uint i = 0;");
        line(draft, "do {");
        last = text(draft, "} while (i < %s);", bound);
    }
    loop->may_continue = !last;
    write_body(scope, loop);
    if (last)
        line(draft, "i += %d;", loop->step);
    line(draft, "%s", last ? last : "}");
}

// Declares p, k and q, and gives a scope in which they are the streams.
static Scope with_moving_pointers(Scope *scope)
{
    static const char *const names[STREAM_COUNT] = {"p", "k", "q"};
    Scope inner = *scope;
    for (StreamId id = 0; id < STREAM_COUNT; id++) {
        line(scope->draft, "%s *%s = %s;", scope->streams[id].type, names[id],
             stream_start(scope, id));
        inner.streams[id] = (Stream){scope->streams[id].type, names[id], NULL};
    }
    return inner;
}

static void write_pointer_loop(Scope *scope, Loop *loop, const char *bound)
{
    Draft *draft = scope->draft;
    Scope inner = with_moving_pointers(scope);
    loop->index = NULL;
    loop->scale = 1;
    int step = loop->step;
    if (chance(draft, 50)) {
        line(draft, "for (%s *end = p + %s; p %s end; p += %d, k += %d, q += %d) {",
             inner.streams[STREAM_IN].type, bound, step == 1 ? "`<$!=`" : "<", step, step, step);
        write_body(&inner, loop);
    } else {
        line(draft, "`int$uint$size_t` left = %s;", bound);
        line(draft, "while (`left--$left-- > 0`) {");
        for (int i = 0; i < step; i++)
            line(draft, "`h = h * 31 + *p++$h = h * 3 + *++p$*q++ = *p++ ^ h$*q++ = h += *k++$"
                        "h = h * 5 + *p, p++`;");
        if (!scope->is_plain)
            write_hazard(&inner, loop, "0");
    }
    line(draft, "}");
    if (chance(draft, 50))
        line(draft, "h += (p - %s) * 3 + (q - %s);", stream_start(scope, STREAM_IN),
             stream_start(scope, STREAM_OUT));
}

// Each stops within 300 bytes, though the data would mostly stop it sooner.
static void write_search(Scope *scope, const char *bound)
{
    Draft *draft = scope->draft;
    const char *read = element(scope, STREAM_IN, "i");
    line(draft, "`int$uint$size_t` i = 0;");
    switch (between(draft, 0, 3)) {
    case 0:
        line(draft, "while (i < %s && %s `!= 10$& 63$`) i++;", bound, read);
        break;
    case 1:
        line(draft, "for (; %s `& 31$!= 0`; i++) { h = h * 3 + %s; if (i > 290) break; }", read,
             read);
        break;
    case 2:
        line(draft, "for (; i < %s; i++) if ((%s & 63) == (%s & 63)) `break;$%s`", bound, read,
             element(scope, STREAM_KEY, "i"), scope->leave);
        break;
    default:
        line(draft, "for (; i < %s; i++) { if (!(%s & 63)) break; %s = %s; }", bound, read,
             element(scope, STREAM_OUT, "i"), read);
    }
    line(draft, "h += i;");
}

static void write_unbraced_loop(Scope *scope, const char *bound)
{
    Draft *draft = scope->draft;
    line(draft, "if (n `> 2$!= 16`)");
    line(draft, "    for (int i = 0; i < %s; i++)", bound);
    line(draft, "        `$if (h & 1) h++; else `h = h * 3 + %s;", element(scope, STREAM_IN, "i"));
    line(draft, "else");
    line(draft, "    h ^= 77;");
}

// The index wraps, or something is safe to compute only if the loop runs.
static void write_edge_loop(Scope *scope, const char *bound)
{
    Draft *draft = scope->draft;
    const char *index = "i";
    switch (between(draft, 0, 5)) {
    case 0:
        line(draft, "for (uchar i = 200 + (n & 31); i != (uchar)%s; i`++$--`) {", bound);
        break;
    case 1:
        line(draft, "for (uint i = -20; i != %s; i++) {", bound);
        index = text(draft, "`i + 20$(int)i + 20$(ushort)(i + 20)`");
        break;
    case 2:
        line(draft, "for (uint i = %s; i < 400; i -= `1$1$2`) {", bound);
        break;
    case 3:
        line(draft, "for (int i = 0; i < n / 4 * 4; i++) {");
        index = "i + 50 / (n / 4)";
        break;
    case 4:
        line(draft, "for (int i = -20; i < `(uint)$(size_t)$(long)`%s; i++) {", bound);
        index = "i + 20";
        break;
    default:
        define(draft, "#define EACH@(i, count) for (int i = 0; i < (count); i++)");
        line(draft, "EACH@(i, %s) {", bound);
    }
    write_reads(scope, STREAM_IN, index, 1);
    if (chance(draft, 40))
        write_stores(scope, index, 1);
    line(draft, "}");
}

static void write_block_loop(Scope *scope)
{
    Draft *draft = scope->draft;
    int words = 1 << between(draft, 1, 4);
    line(draft, "for (int block = 0; block + %d <= n; block += %d) {", 4 * words, 4 * words);
    line(draft, "uint w[16];");
    line(draft, "for (int i = 0; i < %d; i++) {", words);
    write_reads(scope, STREAM_IN, "block + 4 * i", 4);
    line(draft, "w[i] = h;");
    line(draft, "}");
    line(draft, "h ^= w[h & %d];", words - 1);
    line(draft, "}");
}

// As in a change of format, each stream has a width of its own.
static void write_mixed_loop(Scope *scope)
{
    static const int widths[] = {1, 2, 3, 3, 4, 6, 8, 12};
    Draft *draft = scope->draft;
    line(draft, "for (`int$uint` i = 0; i < `n / 3$(n & 15)`; i++) {");
    for (StreamId id = 0; id < STREAM_COUNT; id++) {
        int width = PICK(draft, widths);
        const char *index = text(draft, "i * %d", width);
        if (id != STREAM_OUT)
            write_reads(scope, id, index, width);
        else if (chance(draft, 50))
            write_stores(scope, index, width);
    }
    line(draft, "}");
}

void write_loop(Scope *scope)
{
    static const int widths[] = {1, 1, 1, 1, 1, 2, 3, 4};
    Draft *draft = scope->draft;
    Loop loop = {.index = "i", .step = 1, .scale = 1, .may_continue = true};
    int width = draft->family->has_macro_traps && chance(draft, 40) ? 4 : PICK(draft, widths);
    *(chance(draft, 50) ? &loop.step : &loop.scale) = width;
    const char *bound = loop_bound(scope);
    int form = between(draft, 0, 23);
    if (!scope->may_barrier && chance(draft, draft->family->is_padded ? 30 : 4))
        write_search(scope, bound);
    else if (form < 9)
        write_rising_header(scope, &loop, bound);
    else if (form < 14)
        write_other_header(scope, &loop, bound);
    else if (form < 18)
        write_pointer_loop(scope, &loop, bound);
    else if (form == 18)
        write_unbraced_loop(scope, bound);
    else if (form == 19)
        write_block_loop(scope);
    else if (form < 22)
        write_mixed_loop(scope);
    else
        write_edge_loop(scope, bound);
}
