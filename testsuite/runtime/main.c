// The parts of the runtime that need no device.
#include "runtime/device/runner.h"
#include "runtime/timing/statistics.h"
#include "testsuite/run_suite.h"
#include "testsuite/runtime/suites.h"

#include <string.h>

// The ranks are those of the published tables for a 95% interval of the median.
START_TEST(the_interval_has_the_textbook_ranks)
{
    static const struct {
        size_t count;
        double low, high;
    } tables[] = {{6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}};
    double samples[100];
    size_t count = tables[_i].count;
    for (size_t i = 0; i < count; i++)
        samples[i] = (double)(count - i);
    Estimate estimate = estimate_median(samples, count);
    ck_assert_double_eq(estimate.median, (double)(count + 1) / 2);
    ck_assert_double_eq(estimate.low, tables[_i].low);
    ck_assert_double_eq(estimate.high, tables[_i].high);
}
END_TEST

START_TEST(a_difference_must_clear_the_control)
{
    Estimate quiet = {1, 0.99, 1.01};
    Estimate noisy = {1, 0.85, 1.15};
    ck_assert(is_measurable((Estimate){1.1, 1.08, 1.12}, quiet));
    ck_assert(is_measurable((Estimate){0.9, 0.88, 0.92}, quiet));
    ck_assert(!is_measurable((Estimate){1.1, 1.08, 1.12}, noisy));
    ck_assert(!is_measurable((Estimate){1.1, 0.98, 1.2}, quiet));
    ck_assert(!is_measurable((Estimate){1.01, 1.01, 1.01}, (Estimate){1, 1, 1}));
}
END_TEST

static const struct {
    const char *wanted;
    int index;
} choices[] = {{NULL, 2},   {"cpu", 1},      {"GPU", 2},         {"0", 0},
               {"h100", 2}, {"portable", 1}, {"3", -1},          {"radeon", -1},
               {"-1", -1},  {"100", -1},     {"accelerator", -1}};

START_TEST(a_device_is_chosen_or_refused)
{
    const DeviceInfo known[] = {{"Oclgrind Simulator", "Oclgrind", .kind = DEVICE_SIMULATOR},
                                {"skylake", "Portable Computing Language", .kind = DEVICE_CPU},
                                {"NVIDIA H100", "NVIDIA CUDA", .kind = DEVICE_GPU}};
    g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(DeviceInfo));
    g_array_append_vals(devices, known, G_N_ELEMENTS(known));
    unsigned index = 0;
    g_autoptr(GError) error = NULL;
    bool chosen = choose_device(devices, choices[_i].wanted, &index, &error);
    ck_assert_int_eq(chosen ? (int)index : -1, choices[_i].index);
    ck_assert(chosen || strstr(error->message, "2: NVIDIA H100"));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("devices and timing");
    tcase_add_loop_test(tests, the_interval_has_the_textbook_ranks, 0, 4);
    tcase_add_test(tests, a_difference_must_clear_the_control);
    tcase_add_loop_test(tests, a_device_is_chosen_or_refused, 0, G_N_ELEMENTS(choices));
    TCase *launches = launch_tests();
    tcase_set_timeout(tests, 60);
    tcase_set_timeout(launches, 60);
    Suite *suite = suite_create("runtime");
    suite_add_tcase(suite, tests);
    suite_add_tcase(suite, launches);
    return run_suite(suite);
}
