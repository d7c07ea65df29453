// Which products new code may let a compiler fold.
#include "passes/analysis/folding.h"

#include "testsuite/analyses/suites.h"

static const struct {
    const char *body;
    bool may_fold;
} kernels[] = {
    {"a[x] = 0.3f * get_local_size(1) + a[x];", true},
    {"a[x] += 0.3f * (x & 3);", true},
    {"int odd = x - x / 2 * 2; a[x] = odd * a[x] + s * a[0];", true},
    {"float p = s * a[0]; a[x] = (x % 2 ? 1 : -1) * a[x] + p;", true},
    {"a[x] = flip(x) * a[x] - s * a[0];", true},
    {"float f = 1; for (int i = 0; i < n; i++, f = -f) a[i] = f * a[i] + s * s;", true},
    {"const float w[] = {1, 0.3f}; a[x] += w[x & 1] * 0.7f;", true},
    {"float w[] = {1, 0.3f}; a[x] += w[x & 1] * 0.7f;", true},
    {"float w[2]; w[0] = 1, w[1] = -1; a[x] = w[x & 1] * a[x] + s * s;", true},
    {"a[x] = 0.3f; a[n] = s; a[x] = a[x] * 0.7f + s;", true},
    {"float sums[2] = {0}; sums[n] += s; a[x] = sums[x & 1] * s + a[x] * s;", false},
    {"a[x] = 0; a[x] += s; a[x] = a[x] * 0.7f + s * s;", false},
    {"float t = a[x]; a[n] = t; a[x] = t * 0.7f + s * s;", false},
    {"a[x] += flip(x) * a[0];", false},
    {"a[x] = x * 0.3f + s;", false},
    {"a[x] = (x & 3) * 0.3f;", false},
    {"a[x] = ((int)a[x] & 15) * 0.3f + s;", false},
    {"a[x] = (get_group_id(0) * get_local_size(0) + get_local_id(0)) * 0.3f + s;", false},
    {"float y = 0; for (int i = 0; i < n; i++) y = y * 0.3f + a[i] * 0.7f; a[x] = y;", false},
    {"float y = 0; for (int i = 0; i < n; i++) y += a[i]; a[x] = y * 0.3f + s;", false},
};

START_TEST(finds_products)
{
    g_autofree char *text = g_strdup_printf(
        "float flip(int i) { if (i & 1) return -1; return 1; }\n"
        "__kernel void f(__global float *a, float s, int n) { int x = get_global_id(0); %s }",
        kernels[_i].body);
    g_autoptr(Unit) unit = parsed(text);
    bool may_fold = false;
    FOR_EACH_NODE (node, function_body(last_function(unit)))
        may_fold |= product_may_fold(node);
    ck_assert_msg(may_fold == kernels[_i].may_fold, "%s", kernels[_i].body);
}

static const struct {
    const char *sum;
    bool has_own;
} sums[] = {
    {"a[0] * a[1] + s", true}, {"s - (0.3f * a[0])", true}, {"s += a[0] * -2", true},
    {"a[0] + s", false},       {"s + 0.3f * 0.7f", false},  {"s + a[0] * 1.0f", false},
    {"s + -1 * a[0]", false},  {"s + one * a[0]", false},   {"s + n * n", false},
};

START_TEST(finds_own_products)
{
    g_autofree char *text = g_strdup_printf(
        "__kernel void f(__global float *a, float s, int n) { float one = 1; %s; }", sums[_i].sum);
    g_autoptr(Unit) unit = parsed(text);
    const Node *sum = first_node(last_function(unit), NODE_EXPRESSION)->kids[0];
    ck_assert_msg(sum_has_own_product(sum) == sums[_i].has_own, "%s", sums[_i].sum);
}

void add_folding_tests(TCase *tests)
{
    tcase_add_loop_test(tests, finds_own_products, 0, G_N_ELEMENTS(sums));
    tcase_add_loop_test(tests, finds_products, 0, G_N_ELEMENTS(kernels));
}
