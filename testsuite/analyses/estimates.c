// What a value is likely to be, and how it differs between neighbouring work-items.
#include "passes/analysis/estimates.h"

#include "testsuite/analyses/suites.h"

static const struct {
    const char *index;
    int dimension;
    SpacingKind spacing;
    int64_t stride; // in elements; of SPACING_SCALED, what multiplies the factor
    const char *factor;
} indices[] = {
    {"n + 3", 0, SPACING_CONSTANT, 0, NULL},
    {"x", 0, SPACING_CONSTANT, 1, NULL},
    {"x", 1, SPACING_CONSTANT, 0, NULL},
    {"get_local_id(0)", 0, SPACING_CONSTANT, 1, NULL},
    {"get_group_id(0)", 0, SPACING_CONSTANT, 0, NULL},
    {"n - x", 0, SPACING_CONSTANT, -1, NULL},
    {"x * eight + y", 0, SPACING_CONSTANT, 8, NULL},
    {"(x << 4) - x", 0, SPACING_CONSTANT, 15, NULL},
    {"mad24(x, 6, n)", 0, SPACING_CONSTANT, 6, NULL},
    {"y * n + x", 0, SPACING_CONSTANT, 1, NULL},
    {"y * n + x", 1, SPACING_SCALED, 1, "n"},
    {"x * n * 3", 0, SPACING_SCALED, 3, "n"},
    {"starts[n]", 0, SPACING_CONSTANT, 0, NULL},
    {"starts[x]", 0, SPACING_LOADED, 0, NULL},
    {"starts[x] + x * n", 0, SPACING_LOADED, 0, NULL},
    {"popcount(x)", 0, SPACING_UNKNOWN, 0, NULL},
    {"popcount(x) + starts[x]", 0, SPACING_UNKNOWN, 0, NULL},
};

static const struct {
    const char *value;
    bool is_known;
    int64_t likely;
} values[] = {
    {"SIZE * 2 + 1", true, 25},      {"eight - 9", true, -1},
    {"sizeof(short) << 2", true, 8}, {"n", false, 0},
    {"changed", false, 0},           {"x", false, 0},
};

static char *kernel_text(const char *index)
{
    return g_strdup_printf("#define SIZE 12\n"
                           "__kernel void k(__global int *out, __global int *starts, int n)\n"
                           "{ int x = get_global_id(0), y = get_global_id(1), eight = 8;\n"
                           "int changed = 1; if (n) changed++; out[%s] = 0; }",
                           index);
}

static const Node *stored_object(const Unit *unit)
{
    return first_node(last_function(unit), NODE_ASSIGN)->kids[0];
}

START_TEST(spacing_of_indices)
{
    g_autofree char *text = kernel_text(indices[_i].index);
    g_autoptr(Unit) unit = parsed(text);
    const Node *object = stored_object(unit);
    Estimate index = node_estimate(object->kids[1], indices[_i].dimension);
    Estimate address = address_estimate(object, indices[_i].dimension);
    ck_assert_msg(index.spacing == indices[_i].spacing, "spacing %d for: %s", index.spacing,
                  indices[_i].index);
    ck_assert_int_eq(address.spacing, index.spacing);
    ck_assert(estimate_is_shared(index) ==
              (indices[_i].spacing == SPACING_CONSTANT && !indices[_i].stride));
    if (index.spacing < SPACING_SCALED)
        return;
    ck_assert_int_eq(index.stride, indices[_i].stride);
    ck_assert_int_eq(address.stride, 4 * indices[_i].stride);
    ck_assert_pstr_eq(index.factor ? node_skip_implicit(index.factor)->decl->name : NULL,
                      indices[_i].factor);
}

START_TEST(likely_values)
{
    g_autofree char *text = kernel_text(values[_i].value);
    g_autoptr(Unit) unit = parsed(text);
    int64_t likely = 0;
    bool is_known = node_likely_value(stored_object(unit)->kids[1], &likely);
    ck_assert_msg(is_known == values[_i].is_known, "wrong for: %s", values[_i].value);
    ck_assert_int_eq(is_known ? likely : 0, values[_i].likely);
}

START_TEST(low_bits_of_an_address)
{
    g_autofree char *text = kernel_text("x * 8 + n * 4 + 1");
    g_autoptr(Unit) unit = parsed(text);
    Estimate address = address_estimate(stored_object(unit), 0);
    ck_assert_int_eq(address.stride, 32);
    ck_assert_int_ge(address.known_bits, 4);
    ck_assert_int_eq(address.residue % 16, 4);
}

void add_estimate_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spacing_of_indices, 0, G_N_ELEMENTS(indices));
    tcase_add_loop_test(tests, likely_values, 0, G_N_ELEMENTS(values));
    tcase_add_test(tests, low_bits_of_an_address);
}
