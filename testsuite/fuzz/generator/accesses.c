// Reads and stores of bytes, and the statements that get in their way.
#include "testsuite/fuzz/generator/bytes.h"
#include "testsuite/fuzz/generator/names.h"

const char *stream_start(Scope *scope, StreamId stream)
{
    return start_of(scope->draft, &scope->streams[stream]);
}

const char *element(Scope *scope, StreamId stream, const char *index)
{
    return element_of(scope->draft, &scope->streams[stream], index);
}

static const char *plus(Scope *scope, const char *index, int distance)
{
    if (distance < 0)
        return text(scope->draft, "(long)(%s) - %d", index, -distance);
    return distance ? text(scope->draft, "%s + %d", index, distance) : index;
}

static void write_use(Scope *scope, const char *value)
{
    Draft *draft = scope->draft;
    switch (between(draft, 0, 15)) {
    case 0:
        define(draft, "#define MIX@(h, x) ((h) * 33 + (x) + ((x) >> 3))");
        line(draft, "h = MIX@(h, %s);", value);
        break;
    case 1:
        define(draft, "uint mix@(uint h, int x) { return h * 37 ^ x; }");
        line(draft, "h = mix@(h, %s);", value);
        break;
    case 2:
        line(draft, "h = h * 5 + `(char)$(uchar)$-$~$!`%s;", value);
        break;
    case 3:
        line(draft, "h = h * 3 + sizeof(%s) + (%s `< 0$> 127$>> 4`);", value, value);
        break;
    case 4:
        line(draft, "{ `int$uchar$char$ulong$const uint` v = %s; h = h * 9 + v / 2; }", value);
        break;
    case 5:
        define(draft, "#define TAKE@(x) do { h = h * 11 + (x); } while (0)\n"
                      "#define QUOTE@(x) h = h * 11 + (x) + sizeof(#x)");
        line(draft, "`TAKE$TAKE$TAKE$QUOTE`@(%s);", value);
        break;
    case 6:
        line(draft, "h = h * 13 + *(`__global$__global const` `char$uchar` *)&%s;",
             element(scope, STREAM_IN, "2"));
        line(draft, "h += %s;", value);
        break;
    default:
        line(draft, "h = `h * 31 +$(h << 5 | h >> 27) ^$h * 16777619u ^` %s;", value);
    }
}

static void write_word_read(Scope *scope, StreamId stream, const char *first)
{
    Draft *draft = scope->draft;
    if (draft->family->has_macro_traps && chance(draft, 60)) {
        const char *name = fresh_name(draft, "TURNED@_");
        const char *lanes = text(draft, "(uchar4)(p[i], p[i + 1], p[i + 2], p[i + 3])."
                                        "`s3210$wzyx$s1032$xxzw`");
        define(draft, "#define %s(p, i) `as_uint(%s)$as_int(%s)$%s.x`", name, lanes, lanes, lanes);
        line(draft, "h = h * 7 + %s(%s, %s);", name, stream_start(scope, stream), first);
        return;
    }
    if (chance(draft, 30)) {
        const char *getter = fresh_name(draft, "get");
        define(
            draft,
            "`uint$ushort$long` %s_@(%s *p, `int$int$uchar` i, `uint$char` h)\n"
            "{ return (p[i] ^ h) + p[i + 1] * 9 + (p[i + 2] << 8) - `p[i + 3]$*(p + i + 3)$h`; }",
            getter, scope->streams[stream].type);
        line(draft, "h = h * 7 + %s_@(%s, %s, h);", getter, stream_start(scope, stream), first);
        return;
    }
    if (chance(draft, 50)) {
        define(draft, "#define WORD@(p, i) ((uint)(p)[i] << 24 | (uint)(p)[(i) + 1] << 16 | \\\n"
                      "    (uint)(p)[(i) + 2] << 8 | (uint)(p)[(i) + 3])");
        line(draft, "h = h * 7 + WORD@(%s, %s);", stream_start(scope, stream), first);
        return;
    }
    const char *sum = "h * 7";
    for (int i = 0; i < 4; i++)
        sum = text(draft, "%s + ((uint)%s << %d)", sum,
                   element(scope, stream, plus(scope, first, i)), 8 * i);
    line(draft, "h = %s;", sum);
}

static int gap_among(Scope *scope, int count)
{
    Draft *draft = scope->draft;
    return count > 1 && chance(draft, scope->is_plain ? 0 : 20) ? between(draft, 0, count - 1) : -1;
}

void write_reads(Scope *scope, StreamId stream, const char *first, int count)
{
    int gap = gap_among(scope, count);
    bool backwards = chance(scope->draft, 15);
    if (count > 1 && chance(scope->draft, 12)) {
        line(scope->draft, "for (`int$uint` j = 0; j < %s; j++) {",
             tunable_number(scope->draft, count, count - 1));
        if (!scope->is_plain && chance(scope->draft, 30))
            line(scope->draft, "if (h %% 11 == 0) `break$continue$j++`;");
        write_use(scope, element(scope, stream, text(scope->draft, "%s + j", first)));
        line(scope->draft, "}");
        return;
    }
    for (int i = 0; i < count; i++) {
        if (gap < 0 && !backwards && count - i >= 4 && chance(scope->draft, 50)) {
            write_word_read(scope, stream, plus(scope, first, i));
            i += 3;
        } else if (i != gap) {
            write_use(scope,
                      element(scope, stream, plus(scope, first, backwards ? count - 1 - i : i)));
        }
    }
}

static void write_store(Scope *scope, const char *index, int shift)
{
    Draft *draft = scope->draft;
    const char *target = element(scope, STREAM_OUT, index);
    switch (between(draft, 0, scope->is_plain ? 6 : 12)) {
    case 0:
    case 1:
        line(draft, "%s = %s `^ h$+ 1$`;", target, element(scope, STREAM_IN, index));
        break;
    case 2:
        line(draft, "%s `^=$+=$|=$-=` h >> %d & 255;", target, shift);
        break;
    case 7:
        line(draft, "h += (%s = h >> %d);", target, shift);
        break;
    case 8:
        line(draft, "`$h += `(%s)`++$--`;", target);
        break;
    case 9:
        line(draft, "if (h & %d) %s = h;", 1 << shift % 8, target);
        break;
    case 10:
        line(draft, "if (h & 16) %s = -3; else %s = (float)(h & 63) * 1.5f;", target, target);
        break;
    default:
        line(draft, "%s = `h$h$(char)h$(int)h` >> %d;", target, shift);
    }
}

void write_stores(Scope *scope, const char *first, int count)
{
    int gap = gap_among(scope, count);
    for (int i = 0; i < count; i++)
        if (i != gap)
            write_store(scope, plus(scope, first, i), i * 5 % 24);
}

static void write_guarded_read(Scope *scope, const char *index)
{
    Draft *draft = scope->draft;
    const char *read = element(scope, STREAM_IN, plus(scope, index, between(draft, 0, 4)));
    switch (between(draft, 0, 4)) {
    case 0:
        line(draft, "if (`h & 4$n > 40$n < 0`) h += %s;", read);
        break;
    case 1:
        line(draft, "h += `(h & 2) &&$(h & 2) ||$h & 8 ? 5 :$0 &&$sizeof` %s;", read);
        break;
    case 2:
        line(draft, "switch (h & 3) { case 0: h += %s; `break;$` case 1: h ^= 9; break; }", read);
        break;
    case 3:
        line(draft, "for (uint again = h & 1; again; again--) h += %s;", read);
        break;
    default:
        line(draft, "h += &%s - %s;", read, stream_start(scope, STREAM_IN));
    }
}

// These change what a later read sees, if the buffers overlap.
static void write_hidden_store(Scope *scope, const char *index)
{
    Draft *draft = scope->draft;
    const char *target = element(scope, STREAM_OUT, plus(scope, index, between(draft, -5, 9)));
    const char *word = text(draft, "((size_t)&%s & ~(size_t)3)", target);
    switch (between(draft, 0, 7)) {
    case 6:
        define(draft, "uint peek@(__global const uchar *p) { return p[0] + p[1]; }");
        line(draft, "h += peek@((__global const uchar *)&%s);", target);
        break;
    case 7:
        line(draft, "h += *(__global const uint *)%s;", word);
        break;
    case 0:
        define(draft, "void put@(__global uchar *p, uint v) { *p = v; }");
        line(draft, "put@((__global uchar *)&%s, h);", target);
        break;
    case 1:
        line(draft, "*(__global `uint$float$ushort` *)%s = h & 0x7777;", word);
        break;
    case 2:
        line(draft, "atomic_xor((__global uint *)%s, h);", word);
        break;
    case 3:
        line(draft, "vstore2((uchar2)((uchar)h), 0, (__global uchar *)&%s);", target);
        break;
    case 4:
        line(draft, "h += %s;", target);
        break;
    default:
        line(draft, "%s = h;",
             chance(draft, 50) ? target : element(scope, STREAM_OUT, text(draft, "`h & 31$20`")));
    }
}

static void write_exit(Scope *scope, const Loop *loop, const char *index)
{
    Draft *draft = scope->draft;
    if (scope->may_barrier) {
        line(draft, "barrier(CLK_GLOBAL_MEM_FENCE);");
        return;
    }
    const char *exit = scope->leave;
    if (loop && chance(draft, 75))
        exit = loop->may_continue ? text(draft, "`break;$continue;$continue;`") : "break;";
    if (chance(draft, 50))
        line(draft, "if ((h >> 3) %% `3$19$61` == 0) %s", exit);
    else
        line(draft, "if ((%s & `63$15$127`) == 0) %s", element(scope, STREAM_IN, index), exit);
}

static void write_moved_variable(Scope *scope, const Loop *loop)
{
    Draft *draft = scope->draft;
    const char *pointer = scope->streams[STREAM_IN].pointer;
    if (loop && loop->may_skip && chance(draft, 40))
        line(draft, "if (h %% 5 == 0) `$*&`%s += 1;", loop->index);
    else if (loop && loop->bound && chance(draft, 50))
        line(draft, "if (h %% 7 == 0 && %s > 9) %s -= 2;", loop->bound, loop->bound);
    else if (chance(draft, 30))
        line(draft, "if (h %% 3 == 0) `held.at$*alias$shift$shifts[h >> 9 & 1]` = h >> 4 & 7;");
    else if ((!loop || loop->index) && g_str_equal(pointer, "src"))
        line(draft, "if (h %% 13 == 0 && moves-- > 0) `src++$src += 3$*&src -= 1`;");
    else
        line(draft, "sums[0] += h;");
}

static void write_textual_trap(Scope *scope, const char *index)
{
    Draft *draft = scope->draft;
    const char *name = fresh_name(draft, "trap@_");
    switch (between(draft, 0, 6)) {
    case 0:
        line(draft, "h += __LINE__;");
        break;
    case 1:
        define(draft, "#define HERE@ __LINE__");
        line(draft, "h ^= HERE@; // a comment with a } and a \"");
        break;
    case 2:
        line(draft, "if (h & 1) goto %s;", name);
        line(draft, "h += %s;", element(scope, STREAM_IN, plus(scope, index, 1)));
        line(draft, "%s: h++;", name);
        break;
    case 3:
        line(draft, "{ uint i = h >> 8, n = i & 7; h += %s + i; }",
             element(scope, STREAM_KEY, "n"));
        break;
    case 4:
        define(draft, "#define %s 3", name);
        line(draft, "h += %s;\n#undef %s\n#define %s 5\nh *= %s;", name, name, name, name);
        break;
    case 5:
        line(draft, "do { if (h & 1) `break$continue`; h += %s; } while (0);",
             element(scope, STREAM_IN, plus(scope, index, 1)));
        break;
    default:
        line(draft, "h += /* two\n   lines */ \\\n '}';");
    }
}

// Only another build changes anything that the loop depends on.
static void write_hidden_change(Scope *scope, const Loop *loop, const char *index)
{
    Draft *draft = scope->draft;
    const char *variable = loop && loop->may_skip && !scope->may_barrier ? loop->index : NULL;
    switch (between(draft, 0, 2)) {
    case 0:
        write_vanishing(draft, variable ? variable : "shift",
                        variable ? "it += h & 1" : "it = n & 1");
        break;
    case 1:
        write_vanishing(draft, element(scope, STREAM_OUT, plus(scope, index, 2)), "it = h");
        break;
    default:
        line(draft, variable ? "%s += h & 1;" : "%s ^= 1;",
             varying_macro(draft, "spare", variable ? variable : "shift"));
    }
}

void write_hazard(Scope *scope, const Loop *loop, const char *index)
{
    Draft *draft = scope->draft;
    if (draft->family->has_macro_traps && chance(draft, 60)) {
        write_hidden_change(scope, loop, index);
        return;
    }
    bool is_conditional = chance(draft, 15);
    if (is_conditional)
        line(draft, "%s", varying_condition(draft));
    switch (between(draft, 0, 5)) {
    case 0:
        write_guarded_read(scope, index);
        break;
    case 1:
        write_hidden_store(scope, index);
        break;
    case 2:
        write_moved_variable(scope, loop);
        break;
    case 3:
        write_textual_trap(scope, index);
        break;
    default:
        write_exit(scope, loop, index);
    }
    if (is_conditional)
        line(draft, "`$#else\nh += 11;\n`#endif");
}
