// What the launch passes tell the cost model about a kernel.
#include "passes/pipeline.h"
#include "passes/report.h"

#include "testsuite/analyses/suites.h"

#include <string.h>

static const struct {
    const char *body;
    bool repeats, streams;
    int bytes;
} kernels[] = {
    {"b[y * n + x] = a[y * n + x];", false, true, 2},
    {"b[y * n + x] = vload3(x, a + y * n).y;", false, true, 4},
    {"vstore4((uchar4)a[x], y * n + x, b);", false, true, 5},
    {"b[y * n + x] = vload3(a[x], a).y;", false, false, 2},
    {"int at = mad24(y, n, 3 * x), to = mad24(y, n, x);"
     "for (int row = 0; row < 1; ++row)"
     "    if (y < n) { b[to] = vload3(0, a + at).y; ++y; at += n; to += n; }",
     false, true, 4},
    {"for (int row = 0; row < 2; row++) b[(2 * y + row) * n + x] = 0;", true, true, 1},
    {"for (int row = 0; row < n; row++) b[row * n + x] = 0;", true, true, 1},
};

START_TEST(sums_up)
{
    g_autofree char *text =
        g_strdup_printf("__kernel void f(__global const uchar *a, __global uchar *b, int n)\n"
                        "{ int x = get_global_id(0), y = get_global_id(1); %s }\n",
                        kernels[_i].body);
    RewriteResult *result =
        pipeline_run(&(RewriteRequest){.path = "test.cl",
                                       .text = text,
                                       .length = strlen(text),
                                       .compiler_options = (const char *[]){NULL},
                                       .passes = PASS_BIT(PASS_COARSEN),
                                       .controls_launches = true});
    ck_assert_uint_eq(result->kernels->len, 1);
    KernelTraits traits = g_array_index(result->kernels, KernelTraits, 0);
    result_free(result);
    ck_assert(traits.fuses);
    ck_assert_int_eq(traits.repeats, kernels[_i].repeats);
    ck_assert_int_eq(traits.streams, kernels[_i].streams);
    ck_assert_int_eq(traits.bytes, kernels[_i].bytes);
}

void add_trait_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sums_up, 0, G_N_ELEMENTS(kernels));
}
