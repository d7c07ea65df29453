// The model's choices for an H100, and the launches that they lead to.
#include "tool/plans/model.h"

#include "testsuite/run_suite.h"

#include <check.h>

static const Target h100 = {true, false, 132, 1024, {1024, 1024, 64}, true, true, false};

#define USUAL                                                                                      \
    .is_studied = true, .rounds_alike = true, .fuses = true, .is_regular = true, .weight = 80
#define STREAM(size, lanes) USUAL, .streams = true, .bytes = (size), .wide_lanes = (lanes)
#define LOOPS .has_loops = true, .repeats = true
#define PRODUCT USUAL, LOOPS, .streams = true, .tiles = true, .wide_lanes = 4

static const struct {
    KernelTraits traits;
    Grid grid;
    const char *plan;
} cases[] = {
    {{STREAM(2, 16)}, {1, {1 << 27}, {0}, {256}}, "lanes=16x1 word=16 distinct group=256x1x1"},
    {{STREAM(2, 16)}, {1, {1 << 27}, {3}, {256}}, "lanes=4x1 step=32 distinct group=256x1x1"},
    {{STREAM(4, 0), .has_loops = true},
     {2, {8192, 4096}, {0}, {0}},
     "lanes=4x1 step=32 distinct group=256x1x1"},
    {{STREAM(2, 16)}, {1, {1 << 16}, {0}, {256}}, "plain"},
    {{STREAM(32, 0)}, {1, {1 << 24}, {0}, {256}}, "plain"},
    {{STREAM(8, 4)}, {1, {1 << 20}, {0}, {32}}, "group=256x1x1"},
    {{STREAM(32, 0)}, {2, {1009, 1013}, {0}, {0}}, "group=256x1x1"},
    {{USUAL, LOOPS, .streams = true}, {1, {32768}, {0}, {256}}, "plain"},
    {{USUAL, .has_atomics = true, .streams = true}, {1, {1 << 27}, {0}, {32}}, "plain"},
    {{USUAL, LOOPS, .walks_rows = true}, {1, {4096}, {0}, {256}}, "group=8x1x1"},
    {{PRODUCT}, {2, {2048, 2048}, {0}, {32, 8}}, "lanes=8x8 word=16 distinct group=32x4x1"},
    {{PRODUCT}, {2, {1024, 1024}, {0}, {32, 8}}, "lanes=4x4 word=16 distinct group=32x4x1"},
    {{PRODUCT}, {2, {512, 512}, {0}, {32, 8}}, "plain"},
};

START_TEST(chooses)
{
    Circumstances launch = {grid_completed(cases[_i].grid), true, {0}};
    Plan plan = sure_plan(&cases[_i].traits, &launch, &h100), parsed;
    g_autofree char *text = plan_format(&plan);
    ck_assert_str_eq(text, cases[_i].plan);
    ck_assert(plan_parse(text, &parsed) && plan_equal(&plan, &parsed));
    Grid grid = plan_grid(&plan, &launch.grid, true);
    ck_assert_uint_ge(sizes_product(grid.global, 3) * (guint64)shape_lanes(&plan.shape),
                      sizes_product(launch.grid.global, 3));

    Target other = h100;
    other.is_measured = false;
    plan = sure_plan(&cases[_i].traits, &launch, &other);
    ck_assert(!plan_changes_launch(&plan));
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("model");
    TCase *all = tcase_create("choices");
    tcase_add_loop_test(all, chooses, 0, G_N_ELEMENTS(cases));
    suite_add_tcase(suite, all);
    return run_suite(suite);
}
