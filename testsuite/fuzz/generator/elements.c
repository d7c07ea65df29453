// Types of element, and the loads, stores and arithmetic of each.
#include "testsuite/fuzz/generator/elements.h"
#include "testsuite/fuzz/host/layout.h"

const Element *random_element(Draft *draft)
{
    static const Element common[] = {
        {"float", "float", 4, .trait = TRAIT_FLOATS},
        {"float", "float", 4, .trait = TRAIT_FLOATS},
        {"double", "double", 8, .trait = TRAIT_DOUBLES},
        {"half", "float", 2, .trait = TRAIT_HALVES},
        {"int", "uint", .size = 4},
        {"short", "uint", .size = 2},
        {"long", "ulong", .size = 8},
    };
    static const Element others[] = {
        {"uchar", "uint", .size = 1},
        {"char", "uint", .size = 1},
        {"ushort", "uint", .size = 2},
        {"uint", "uint", .size = 4},
        {"uchar4", "uchar4", 4, .is_vector = true},
        {"uchar4", "uint", 4, .members = 4},
        {"short2", "uint", 4, .members = 2},
        {"float2", "float2", 8, TRAIT_FLOATS, .is_vector = true},
        {"float2", "float", 8, TRAIT_FLOATS, .members = 2},
        {"float4", "float4", 16, TRAIT_FLOATS, .is_vector = true},
        // A launch would fill these structs with NaNs, so their parameters point to numbers.
        {"float", "float", 4, TRAIT_FLOATS, 3, .fields = "float f0, f1, f2;"},
        {"float", "float", 4, TRAIT_FLOATS, 4, .fields = "float f0, f1, f2, f3;"},
        {"double", "double", 8, TRAIT_DOUBLES, 2, .fields = "double f0, f1;"},
        {NULL, "uint", 8, 0, 3, .fields = "int f0; short f1; uchar f2;"},
        {NULL, "uint", 10, 0, 5, .fields = "short f0, f1, f2, f3, f4;"},
        {NULL, "ulong", 16, 0, 3, .fields = "char f0; uint f1; long f2;"},
    };
    return chance(draft, 60) ? &PICK(draft, common) : &PICK(draft, others);
}

static bool is_half(const Work *work, Cell cell)
{
    return work->elements[cell.stream]->trait == TRAIT_HALVES;
}

static const char *lvalue(Work *work, Cell cell)
{
    const Element *element = work->elements[cell.stream];
    const char *whole = element_of(work->draft, &work->streams[cell.stream], cell.index);
    if (!element->members)
        return whole;
    int member = cell.member % element->members;
    return element->fields ? text(work->draft, "%s.f%d", whole, member)
                           : text(work->draft, "%s.%c", whole, "xyzw"[member]);
}

// The last two arguments of vload_half and vstore_half.
static const char *half_place(Work *work, Cell cell)
{
    const Stream *stream = &work->streams[cell.stream];
    const char *start = start_of(work->draft, stream);
    if (chance(work->draft, 20))
        return text(work->draft, "0, %s + (%s)", start, cell.index);
    if (stream->offset)
        return text(work->draft, "%s + (%s), %s", stream->offset, cell.index, stream->pointer);
    return text(work->draft, "%s, %s", cell.index, start);
}

const char *load(Work *work, Cell cell)
{
    Draft *draft = work->draft;
    if (is_half(work, cell))
        return text(draft, "vload_half(%s)", half_place(work, cell));
    const Element *element = work->elements[cell.stream];
    if (work->is_real && !element->trait)
        return as_value(work, lvalue(work, cell));
    if (!element->is_vector || chance(draft, 75))
        return lvalue(work, cell);
    const char *lanes = text(draft, element->size == 8 ? "`yx$xx`" : "`wzyx$yxwz$xxzz`");
    if (!draft->family->has_macro_traps)
        return text(draft, "%s.%s", lvalue(work, cell), lanes);
    const char *name = fresh_name(draft, "TURNED@_");
    define(draft, "#define %s(v) v.%s", name, lanes);
    return text(draft, "%s(%s)", name, lvalue(work, cell));
}

// Clang would take a vector's cast of `(p)[i]` for a literal.
const char *as_value(Work *work, const char *x)
{
    return work->elements[STREAM_OUT]->is_vector ? x : text(work->draft, "(%s)%s", work->value, x);
}

const char *term_of(Work *work, const char *x)
{
    const char *type = work->value;
    if (work->is_real)
        return text(work->draft, "%s`$$ * 0.3f$ + 0.1f`", x);
    return text(work->draft, "(%s`$$ * (%s)3$ >> (%s)1`)", as_value(work, x), type, type);
}

const char *product_of(Work *work, const char *x, const char *y)
{
    Draft *draft = work->draft;
    const char *type = work->value;
    if (chance(draft, 8)) {
        define(draft,
               "%s blend@(%s x, %s y)\n{\n    %s sum = x + y;\n    x = x * y;\n"
               "    return sum + x;\n}",
               type, type, type, type);
        return text(draft, "blend@(%s, %s)", x, y);
    }
    if (work->is_real)
        return text(draft, "%s `*$*$+$* 0.3f +` %s", x, y);
    return text(draft, "(%s `*$*$+$^` %s)", as_value(work, x), as_value(work, y));
}

const char *test_of(Work *work, Cell cell)
{
    const Element *element = work->elements[cell.stream];
    return text(work->draft,
                work->is_real ? "%s%s `> 0.25f$< 0.9f$> 0.95f`" : "(%s%s & `1$3$31`) == 0",
                load(work, cell), element->is_vector ? ".x" : "");
}

const char *store(Work *work, Cell cell, const char *term)
{
    if (is_half(work, cell))
        return text(work->draft, "vstore_half(%s, %s);", term, half_place(work, cell));
    return text(work->draft, "%s = %s;", lvalue(work, cell), term);
}

const char *update(Work *work, Cell cell, const char *term)
{
    Draft *draft = work->draft;
    if (!is_half(work, cell) && chance(draft, 70))
        return text(draft, work->is_real ? "%s `+=$+=$+=$*=` %s;" : "%s `+=$+=$-=$^=` %s;",
                    lvalue(work, cell), term);
    const char *old = term_of(work, load(work, cell));
    return store(work, cell, text(draft, "`%s + %s$%s + %s`", old, term, term, old));
}

const char *accumulate(Work *work, const char *term)
{
    if (work->is_real)
        return text(work->draft, "acc `+=$= acc * 0.99f +` %s;", term);
    return text(work->draft, "acc = acc * (%s)31 + %s;", work->value, term);
}
