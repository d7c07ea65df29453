// Writes random race-free kernels, a random variant for each, and launches that compare the two.
//
//     generate-launches FOLDER SEED COUNT [KERNEL...]
//
// FOLDER gets batch.cl, batch.launch and `variants`, which holds one value of --variant a line.
// The kernels named get no floats.
// The variants' launches are worked out here, with no code of the product's.
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

// Inputs have this many rows and columns around them.
enum { MARGIN = 2, DEPTH_LIMIT = 3 };

typedef struct {
    GString *text;
    int number, dimensions;
    int slots;        // that a work-item owns in `out`
    bool is_planar;   // they are a plane apart, and not neighbours
    bool is_in_place; // `a` may be `out`, so only owned cells are read
    bool is_real, asks_groups;
    const char *type, *narrow; // of `a` and `out`; of `b`
    int variables, loops;
    int across; // the host's dimension that x follows
} Kernel;

static GRand *dice;
static GStringChunk *strings;

static int roll(int count)
{
    return g_rand_int_range(dice, 0, count);
}

#define PICK(...)                                                                                  \
    ((const char *[]){__VA_ARGS__})[roll(G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]
#define PICK_INT(...) ((int[]){__VA_ARGS__})[roll(G_N_ELEMENTS(((int[]){__VA_ARGS__})))]

G_GNUC_PRINTF(1, 2) static const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *made = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(strings, made);
}

static const char *own_cell(const Kernel *kernel, const char *buffer, int slot)
{
    const char *index = kernel->is_planar ? text("at + %d * pitch * h * depth", slot)
                                          : text("%d * at + %d", kernel->slots, slot);
    return roll(4) ? text("%s[%s]", buffer, index) : text("*(%s + (%s))", buffer, index);
}

static const char *input(const Kernel *kernel, const char *buffer)
{
    int dx = roll(2) ? 0 : roll(2 * MARGIN + 1) - MARGIN, dy = roll(2) ? 0 : roll(3) - 1;
    const char *start = text("%s[%d * pitch + 16 + ", buffer, MARGIN);
    switch (roll(kernel->loops ? 9 : 6)) {
    case 0:
        return text("%s3 * at + %d]", start, roll(3));
    case 1:
        return text("%smad24((int)y + %d, pitch, (int)x + %d)]", start, dy, dx);
    case 2:
        return text("%s%s]", start,
                    PICK("x / 2", "x * h + y", "w - 1 - x", "y", "n", "(at * 7) % 5"));
    case 6:
        return text("%sy * pitch + k%d]", start, roll(kernel->loops));
    case 7:
    case 8:
        return text("%sk%d * pitch + x]", start, roll(kernel->loops));
    default:
        return text("%sat + %d * pitch + %d]", start, dy, dx);
    }
}

static const char *query(Kernel *kernel)
{
    const char *dimension = roll(5) ? text("%d", roll(3)) : "n % 3";
    if (kernel->asks_groups && roll(2))
        return text("get_%s(%s)", PICK("local_id", "group_id", "local_size", "num_groups"),
                    dimension);
    return roll(3)
               ? text("get_%s(%s)", PICK("global_id", "global_size", "global_offset"), dimension)
               : PICK("get_work_dim()", "mixed_ids(n)", "ID(1)");
}

static const char *value(Kernel *kernel, int depth)
{
    const char *wide = kernel->is_real ? kernel->type : "uint";
    int kind = roll(depth ? 14 : 7);
    if (kind < 2)
        return text("(%s)%s", wide,
                    kernel->is_in_place ? own_cell(kernel, "a", roll(kernel->slots))
                                        : input(kernel, "a"));
    if (kind == 2)
        return text("(%s)%s", wide, input(kernel, "b"));
    if (kind == 3 || kind == 4)
        return kernel->variables ? text("v%d", roll(kernel->variables)) : text("(%s)x", wide);
    if (kind == 5)
        return text("(%s)%s", wide,
                    roll(2) ? query(kernel) : own_cell(kernel, "out", roll(kernel->slots)));
    if (kind == 6)
        return kernel->is_real ? PICK("0.3f", "0.7f") : text("%du", roll(9));
    const char *left = value(kernel, depth - 1), *right = value(kernel, depth - 1);
    if (kind == 7)
        return text("(x %s ? %s : %s)", PICK("% 2", "< 5", "> y"), left, right);
    if (kind == 8 && kernel->is_real)
        return text("(0.3f * %s + 0.3f * %s)", left, right);
    if (kind == 8)
        return text("TWICE(%s)", left);
    return text("(%s %s %s)", left,
                kernel->is_real ? PICK("+", "-", "*") : PICK("+", "-", "*", "^"), right);
}

static const char *condition(Kernel *kernel)
{
    if (!roll(4))
        return text("%s < %s", value(kernel, 0), value(kernel, 0));
    return PICK("n > 1", "n & 1", "x > 0 && x + 1 < w", "y == 0", "x & 1", "x < y", "x != 9",
                "y + 2 >= h", "!(x >= 12) || y > 3", "(uint)(x - 3) < 8", "at < 2 * pitch + 5");
}

static void add_statements(Kernel *kernel, int depth, int count);

static void add_loop(Kernel *kernel, int depth)
{
    int counter = kernel->loops++;
    const char *end = PICK("n", "n", "n", "3", "x % 3", "y % 2 + 1");
    bool is_do = !roll(6);
    if (is_do)
        g_string_append_printf(kernel->text, "{ int k%d = -1; do { k%d++;\n", counter, counter);
    else
        g_string_append_printf(kernel->text, "for (int k%d = 0; k%d < %s; k%d%s) {\n", counter,
                               counter, end, counter, PICK("++", "++", " += 2"));
    if (roll(2))
        g_string_append_printf(kernel->text, "%s += %s;\n", own_cell(kernel, "out", 0),
                               value(kernel, 1));
    add_statements(kernel, depth - 1, roll(3));
    g_string_append(kernel->text, is_do ? text("} while (k%d < %s); }\n", counter, end) : "}\n");
    kernel->loops--;
}

static void add_pointer_walk(Kernel *kernel)
{
    g_string_append_printf(kernel->text,
                           "{ __global const %s *p = b + at; %s cells[2] = {0, 1};\n"
                           "for (int j = 0; j < n; j++, p += %s) cells[j & 1] += *p%s;\n"
                           "%s = cells[0] + cells[1] + sizeof j_size; }\n",
                           kernel->narrow, kernel->is_real ? kernel->type : "uint",
                           PICK("pitch", "1", "y % 2"), PICK("", "", "++"),
                           own_cell(kernel, "out", roll(kernel->slots)));
}

static void add_statement(Kernel *kernel, int depth)
{
    GString *out = kernel->text;
    const char *update = kernel->is_real ? PICK("=", "=", "+=", "*=") : PICK("=", "=", "^=", "|=");
    int kind = roll(depth ? 16 : 10);
    if (kind < 3) {
        const char *initial = value(kernel, 2);
        g_string_append_printf(out, "%s v%d = %s;\n", kernel->is_real ? kernel->type : "uint",
                               kernel->variables++, initial);
    } else if (kind < 5 && kernel->variables) {
        g_string_append_printf(out, "v%d %s %s;\n", roll(kernel->variables), update,
                               value(kernel, 2));
    } else if (kind < 7) {
        for (int slot = 0; slot < kernel->slots; slot++)
            g_string_append_printf(out, "%s = %s;\n", own_cell(kernel, "out", slot),
                                   value(kernel, 1));
    } else if (kind < 10) {
        g_string_append_printf(out, "%s %s %s;\n", own_cell(kernel, "out", roll(kernel->slots)),
                               update, value(kernel, 2));
    } else if (kind < 12) {
        add_loop(kernel, depth);
    } else if (kind == 12) {
        g_string_append_printf(out, "if (%s) %s;\n", condition(kernel),
                               kernel->loops ? PICK("break", "continue", "return") : "return");
    } else if (kind == 13) {
        if (roll(2))
            add_pointer_walk(kernel);
        else
            g_string_append_printf(out, "atomic_add(total + %s, (uint)%s);\n", PICK("0", "x % 2"),
                                   query(kernel));
    } else {
        g_string_append_printf(out, "if (%s) {\n", condition(kernel));
        add_statements(kernel, depth - 1, 1 + roll(2));
        g_string_append(out, "} else {\n");
        add_statements(kernel, depth - 1, roll(2));
        g_string_append(out, "}\n");
    }
}

static void add_statements(Kernel *kernel, int depth, int count)
{
    int variables = kernel->variables;
    while (count-- > 0)
        add_statement(kernel, depth);
    if (kernel->variables > variables)
        g_string_append_printf(kernel->text, "%s = v%d;\n",
                               own_cell(kernel, "out", roll(kernel->slots)), kernel->variables - 1);
    kernel->variables = variables;
}

// Ids start at x0, y0 and z0, and may run past w and h.
static void add_kernel(Kernel *kernel)
{
    const char *id = PICK("int", "int", "uint", "size_t");
    bool has_guard_block = roll(2);
    g_string_append_printf(kernel->text,
                           "__kernel void k%d(__global const %s *a, __global const %s *b, __global "
                           "%s *out, __global uint *total,\n"
                           "int w, int h, int depth, int pitch, int n, int x0, int y0, int z0)\n{\n"
                           "%s x = %s(%d) - x0, y = get_global_id(%d) - y0; short j_size = 0;\n"
                           "%s\nint at = (((int)get_global_id(2) - z0) * h + y) * pitch + x;\n",
                           kernel->number, kernel->type, kernel->narrow, kernel->type, id,
                           PICK("get_global_id", "get_global_id", "ID", "get_global_id", "id_of"),
                           kernel->across, !kernel->across,
                           has_guard_block ? "if (x < w && y < h) {"
                                           : "if (x >= w || y >= h) return;");
    if (!roll(4))
        g_string_append_printf(kernel->text, "b += %s;\n", PICK("n", "x % 2", "y"));
    add_statements(kernel, roll(DEPTH_LIMIT), 1 + roll(4));
    g_string_append_printf(kernel->text, "%s %s= %s;\n%s}\n\n", own_cell(kernel, "out", 0),
                           kernel->is_real ? "+" : "^", value(kernel, 1),
                           has_guard_block ? "}\n" : "");
}

typedef struct {
    const char *form;
    int first, lanes[3], step, local[3];
    bool is_distinct;
} Variant;

static Variant choose_variant(const Kernel *kernel, GString *variants)
{
    Variant variant = {.form = PICK("argument", "argument", "argument", "kept", "divided"),
                       .step = 1};
    variant.form = kernel->asks_groups && *variant.form == 'k' ? "argument" : variant.form;
    variant.first = *variant.form == 'k' ? 0 : roll(4) ? kernel->across : roll(kernel->dimensions);
    variant.lanes[0] = PICK_INT(1, 2, 4, 4, 4, 8, 16);
    variant.lanes[1] = kernel->dimensions > 1 && variant.lanes[0] < 8 ? PICK_INT(1, 1, 2, 4) : 1;
    variant.lanes[2] = 1;
    if (*variant.form == 'a') {
        variant.step = PICK_INT(1, 1, 1, 1, 3);
        variant.is_distinct = !kernel->is_in_place && roll(4);
    }
    for (int i = 0; i < 3; i++)
        variant.local[i] = i < kernel->dimensions ? 1 + roll(i ? 2 : 5) : 1;
    g_string_append_printf(variants, "k%d %s %dx%dx%d first=%d lanes=%dx%d step=%d word=%d%s%s\n",
                           kernel->number, variant.form, variant.local[0], variant.local[1],
                           variant.local[2], variant.first, variant.lanes[0], variant.lanes[1],
                           variant.step, PICK_INT(16, 16, 16, 8, 4, 1),
                           variant.is_distinct ? " distinct" : "", roll(6) ? "" : " unroll=4");
    return variant;
}

static void add_sizes(GString *out, const char *key, const int *sizes, int count)
{
    g_string_append_printf(out, "%s = %d", key, sizes[0]);
    for (int i = 1; i < count; i++)
        g_string_append_printf(out, ", %d", sizes[i]);
    g_string_append_c(out, '\n');
}

static int round_up(int size, int unit)
{
    return (size + unit - 1) / unit * unit;
}

static int traded(const Variant *variant, int dimension)
{
    return dimension == 0 ? variant->first : dimension == variant->first ? 0 : dimension;
}

static void add_other_launch(GString *out, const Kernel *kernel, const Variant *variant,
                             const int *global, const int *offset)
{
    int other[3], local[3], origin[3];
    bool is_added = *variant->form == 'a';
    for (int i = 0; i < 3; i++) {
        int step = i ? 1 : variant->step, span = step * variant->lanes[i];
        local[i] = is_added ? 1 + roll(2) : 1;
        other[i] = round_up(round_up(global[traded(variant, i)], span) / span * step, local[i]);
        origin[i] = is_added ? 0 : offset[traded(variant, i)];
    }
    add_sizes(out, "other.global", other, kernel->dimensions);
    add_sizes(out, "other.local", local, kernel->dimensions);
    add_sizes(out, "other.global.offset", origin, kernel->dimensions);
    if (is_added)
        g_string_append_printf(
            out, "other.kernel = clrewrite_k%d\nother.clrw_host = %d, %d, %d, 0, %d, %d, %d, 0\n",
            kernel->number, global[0], global[1], global[2], offset[0], offset[1], offset[2]);
}

// An aligned launch takes the words; the other is there for the edges.
static void add_launch(GString *out, const Kernel *kernel, const Variant *variant, bool is_aligned)
{
    int extent[3] = {1, 1, 1}, global[3], offset[3] = {0}, unit = is_aligned ? 16 : 1;
    extent[kernel->across] = is_aligned ? 16 + roll(6) : 1 + roll(20);
    extent[!kernel->across] = kernel->dimensions > 1 ? 1 + roll(5) : 1;
    for (int i = 0; i < 3; i++) {
        bool is_used = i < kernel->dimensions;
        int lanes = *variant->form == 'd' ? variant->lanes[traded(variant, i)] : 1;
        offset[i] = is_used ? roll(3) * unit : 0;
        global[i] = round_up(extent[i] + (is_used ? roll(2) : 0), variant->local[i] * lanes);
    }
    int pitch = round_up(extent[kernel->across] + roll(3), unit), height = extent[!kernel->across];
    int cells = pitch * height * global[2];
    int inputs = 3 * cells + pitch * (height + 16) + 64;
    g_string_append_printf(out, "\n[k%d-%d]\nkernel = k%d\n", kernel->number, is_aligned,
                           kernel->number);
    add_sizes(out, "global", global, kernel->dimensions);
    add_sizes(out, "local", variant->local, kernel->dimensions);
    add_sizes(out, "global.offset", offset, kernel->dimensions);
    g_string_append_printf(
        out,
        "w = %d\nh = %d\ndepth = %d\npitch = %d\nn = %d\nx0 = %d\ny0 = %d\nz0 = %d\n"
        "a = %s\nb = random(%d)\nout = random(%d)\ntotal = zeros(2)\n",
        extent[kernel->across], height, global[2], pitch, roll(5), offset[kernel->across],
        offset[!kernel->across], offset[2],
        kernel->is_in_place ? "same(out)" : text("random(%d)", inputs), inputs,
        cells * kernel->slots);
    if (*variant->form != 'k')
        add_other_launch(out, kernel, variant, global, offset);
}

static bool save(const char *folder, const char *name, const GString *contents)
{
    return g_file_set_contents(text("%s/%s", folder, name), contents->str, (gssize)contents->len,
                               NULL);
}

int main(int count, char **arguments)
{
    if (count < 4)
        return 2;
    g_autoptr(GRand) own_dice = dice = g_rand_new();
    g_autoptr(GStringChunk) own_strings = strings = g_string_chunk_new(1 << 16);
    g_autoptr(GString) source = g_string_new(
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
        "#define ID(d) get_global_id(d)\n#define TWICE(v) ((v) + (v))\n"
        "size_t id_of(uint d) { return get_global_id(d); }\n"
        "uint mixed_ids(int n) { return n ? id_of(0) * 3 + id_of(1) : get_global_size(0); }\n\n");
    g_autoptr(GString) launches = g_string_new(NULL);
    g_autoptr(GString) variants = g_string_new(NULL);
    for (int number = 0; number < strtol(arguments[3], NULL, 10); number++) {
        bool may_be_real =
            !g_strv_contains((const char *const *)arguments + 4, text("k%d", number));
        g_rand_set_seed_array(
            dice, (guint32[]){(guint32)strtol(arguments[2], NULL, 10), (guint32)number}, 2);
        Kernel kernel = {source,
                         number,
                         PICK_INT(1, 2, 2, 3),
                         PICK_INT(1, 1, 2, 3, 4),
                         .is_planar = !roll(3),
                         .is_in_place = !roll(4),
                         .is_real = !roll(2) && may_be_real,
                         .asks_groups = !roll(4)};
        kernel.type = kernel.is_real
                          ? PICK("float", "float", "double")
                          : PICK("uchar", "uchar", "char", "ushort", "short", "uint", "ulong");
        kernel.narrow = kernel.is_real ? "float" : PICK("uchar", "char", "short", "uint");
        kernel.across = kernel.dimensions > 1 && !roll(4);
        add_kernel(&kernel);
        Variant variant = choose_variant(&kernel, variants);
        add_launch(launches, &kernel, &variant, true);
        add_launch(launches, &kernel, &variant, false);
    }
    return !(save(arguments[1], "batch.cl", source) &&
             save(arguments[1], "batch.launch", launches) &&
             save(arguments[1], "variants", variants));
}
