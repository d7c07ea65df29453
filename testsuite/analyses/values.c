// Seeded property tests of the value model. Random index expressions are traced in a loop, and then
// run on numbers at the limits of each width, by an evaluator that shares no code with the model.
#include "passes/analysis/trace.h"
#include "passes/values/arithmetic.h"
#include "testsuite/analyses/suites.h"

__extension__ typedef __int128 Wide;

enum { KERNELS = 600, SAMPLES = 150, ITERATIONS = 4 };

typedef struct {
    GHashTable *variables; // Decl -> Wide
    bool is_undefined;     // signed overflow, or a division by zero
} World;

static Wide *cell(World *world, const Decl *variable)
{
    if (!g_hash_table_contains(world->variables, variable))
        g_hash_table_insert(world->variables, (void *)variable, g_new0(Wide, 1));
    return g_hash_table_lookup(world->variables, variable);
}

static Wide wrap(Wide value, const Type *type)
{
    Wide values = (Wide)1 << 8 * type->size;
    value = (value % values + values) % values;
    return type->is_signed && value >= values / 2 ? value - values : value;
}

static Wide apply(World *world, Operator op, const Type *type, Wide a, Wide b)
{
    int shift = (int)(b & (8 * type->size - 1));
    if ((op == OP_DIV || op == OP_REM) && (!b || wrap(a / b, type) != a / b)) {
        world->is_undefined = true;
        return 0;
    }
    Wide product = type->is_signed ? a * b : (Wide)((uint64_t)a * (uint64_t)b);
    Wide exact = op == OP_ADD   ? a + b
                 : op == OP_SUB ? a - b
                 : op == OP_MUL ? product
                 : op == OP_DIV ? a / b
                 : op == OP_REM ? a % b
                 : op == OP_SHL ? (Wide)((uint64_t)a << shift)
                 : op == OP_SHR ? a >> shift
                 : op == OP_AND ? a & b
                                : a ^ b;
    world->is_undefined |= type->is_signed && op != OP_SHL && wrap(exact, type) != exact;
    return wrap(exact, type);
}

static Wide run(World *world, const Node *node)
{
    if (node->kind == NODE_INTEGER)
        return wrap(node->value, node->type);
    if (node->kind == NODE_VARIABLE)
        return *cell(world, node->decl);
    Wide a = run(world, node->kids[0]);
    if (node->kind == NODE_BINARY)
        return apply(world, node->op, node->type, a, run(world, node->kids[1]));
    if (node->kind == NODE_UNARY)
        return apply(world, OP_SUB, node->type, 0, a);
    if (node->kind != NODE_ASSIGN)
        return wrap(a, node->type);
    const Type *type = node->kids[1]->type;
    Wide sum = apply(world, node->op, type, wrap(a, type), run(world, node->kids[1]));
    return *cell(world, node_variable(node->kids[0])) = wrap(sum, node->type);
}

// The model's side. Its atoms are of the values on entry, and of the counter.
typedef struct {
    World *entry;
    int counter;
    bool has_residue; // which stands for any of several numbers; 0 is put for it
} Reading;

static int64_t read_atom(Reading *reading, const Atom *atom)
{
    uint64_t product = 1;
    for (int i = 0; i < atom->factor_count; i++)
        product *= (uint64_t)read_atom(reading, atom->factors[i]);
    reading->has_residue |= atom->kind == ATOM_RESIDUE;
    return atom->kind == ATOM_VARIABLE     ? (int64_t)*cell(reading->entry, atom->decl)
           : atom->kind == ATOM_EXPRESSION ? (int64_t)run(reading->entry, atom->node)
           : atom->kind == ATOM_COUNTER    ? reading->counter
           : atom->kind == ATOM_QUOTIENT   ? (int64_t)product / atom->divisor
           : atom->kind == ATOM_PRODUCT    ? (int64_t)product
                                           : 0;
}

static int64_t read_terms(Reading *reading, const Linear *value)
{
    uint64_t sum = 0;
    for (int i = 0; i < value->count; i++)
        sum += (uint64_t)value->terms[i].scale * (uint64_t)read_atom(reading, value->terms[i].atom);
    return (int64_t)sum;
}

static bool provisos_hold(Reading *reading, const Linear *value)
{
    for (const Proviso *proviso = value->provisos; proviso; proviso = proviso->next) {
        int64_t number = read_terms(reading, proviso->value);
        if (number < proviso->low || number > proviso->high)
            return false;
    }
    return true;
}

static const char *pick(GRand *random, const char *const *words, int count)
{
    return words[g_rand_int_range(random, 0, count)];
}
#define PICK(random, words) pick(random, words, G_N_ELEMENTS(words))

static const char *const types[] = {"char", "uchar", "short", "ushort", "int",
                                    "uint", "int",   "uint",  "long",   "ulong"};

static void add_expression(GString *text, GRand *random, int depth)
{
    static const char *const leaves[] = {"i", "i", "i",   "a",          "b",          "1",
                                         "2", "3", "16u", "2147483647", "4294967295u"};
    static const char *const operators[] = {"+", "+", "-", "*", "*", "/", "%", "<<", ">>", "&"};
    int form = depth ? g_rand_int_range(random, 0, 8) : 0;
    if (!form) {
        g_string_append(text, PICK(random, leaves));
        return;
    }
    g_string_append(text, form == 1 ? "(-" : "(");
    if (form == 2)
        g_string_append_printf(text, "(%s)", PICK(random, types));
    add_expression(text, random, depth - 1);
    if (form > 2) {
        g_string_append_printf(text, " %s ", PICK(random, operators));
        add_expression(text, random, depth - 1);
    }
    g_string_append(text, ")");
}

static void add_kernel(GString *text, GRand *random, int number)
{
    static const char *const steps[] = {"+= 1", "+= 1", "-= 1", "+= 3u", "+= a", "-= b"};
    g_string_append_printf(text, "void f%d(__global char *p, int n", number);
    for (const char *name = "iab"; *name; name++)
        g_string_append_printf(text, ", %s %c", PICK(random, types), *name);
    g_string_append_printf(text, ") { for (; n; i %s) p[", PICK(random, steps));
    add_expression(text, random, g_rand_int_range(random, 1, 4));
    g_string_append(text, "] = 0; }\n");
}

static Wide edge_value(GRand *random, const Type *type)
{
    static const int bits[] = {0, 0, 0, 2, 7, 8, 15, 16, 31, 32, 63, 64};
    int chosen = bits[g_rand_int_range(random, 0, G_N_ELEMENTS(bits))];
    return wrap(((Wide)1 << chosen) + g_rand_int_range(random, -3, 3), type);
}

// Returns how many iterations the model vouched for.
static int compare_run(GRand *random, Decl *function, const Linear *address)
{
    g_autoptr(GHashTable) first = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) later = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    World entry = {first, false}, now = {later, false};
    FOR_EACH (const Decl, parameter, function->parameters) {
        if (parameter->type->kind == TYPE_INTEGER)
            *cell(&entry, parameter) = *cell(&now, parameter) = edge_value(random, parameter->type);
    }
    const Node *index = first_node(function, NODE_SUBSCRIPT)->kids[1];
    for (int counter = 0; counter < ITERATIONS; counter++) {
        Reading reading = {&entry, counter, false};
        uint64_t real = (uint64_t)run(&now, index);
        uint64_t excess = real - (uint64_t)read_terms(&reading, address) - (uint64_t)address->low;
        if (now.is_undefined || !provisos_hold(&reading, address) || reading.has_residue)
            return counter;
        if (excess > (uint64_t)(address->high - address->low))
            ck_abort_msg("iteration %d of %s", counter, span_text(function->span));
        run(&now, first_node(function, NODE_FOR)->kids[LOOP_STEP]);
    }
    return ITERATIONS;
}

START_TEST(an_address_is_what_the_model_says_where_its_provisos_hold)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int number = 0; number < KERNELS; number++)
        add_kernel(text, random, number);
    g_autoptr(Unit) unit = parsed(text->str);
    int vouched = 0;
    FOR_EACH (Decl, function, unit->functions) {
        const Trace *trace = trace_loop(unit->arena, first_node(function, NODE_FOR));
        const Linear *address = ((const Access *)trace->accesses->pdata[0])->address;
        for (int sample = 0; address && sample < SAMPLES; sample++)
            vouched += compare_run(random, function, address);
    }
    ck_assert_int_gt(vouched, KERNELS * SAMPLES * ITERATIONS / 4);
}
END_TEST

START_TEST(the_folder_agrees_with_exact_arithmetic)
{
    static const Operator operators[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM,
                                         OP_SHL, OP_SHR, OP_AND, OP_XOR};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int sample = 0; sample < 100000; sample++) {
        Type type = {.kind = TYPE_INTEGER, .size = sample & 1 ? 4 : 8, .is_signed = sample & 2};
        Operator op = operators[g_rand_int_range(random, 0, G_N_ELEMENTS(operators))];
        World world = {0};
        Wide a = edge_value(random, &type), b = edge_value(random, &type);
        int64_t exact = (int64_t)apply(&world, op, &type, a, b), folded = 0, is_less = 0;
        bool has_folded = integer_fold(op, &type, (int64_t)a, (int64_t)b, &folded);
        integer_fold(OP_LT, &type, (int64_t)a, (int64_t)b, &is_less);
        if ((!world.is_undefined && (!has_folded || folded != exact)) || is_less != (a < b))
            ck_abort_msg("sample %d, of operator %s", sample, operator_text(op));
    }
}
END_TEST

void add_value_model_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_address_is_what_the_model_says_where_its_provisos_hold, 0, 6);
    tcase_add_test(tests, the_folder_agrees_with_exact_arithmetic);
}
