// Launch files, from text to the bytes of each argument.
#include "runtime/launch/bind.h"
#include "runtime/launch/compare.h"
#include "runtime/launch/fill.h"
#include "runtime/launch/images.h"
#include "testsuite/runtime/suites.h"

#include <math.h>
#include <string.h>

enum { IN, N, OUT, SCALE, PAIR, SHARED, PICTURE, SAMPLER, PARAMETERS };

static const char *const usual_lines[] = {
    "global = 8",
    "in = random(n)",
    "n = 3",
    "out = zeros(global)",
    "scale = 1",
    "pair = fields(uchar(1), float(2))",
    "shared = scratch(4)",
    "picture = image(rgba, float, 2, 2)",
    "sampler = sampler()",
};

// Binds the usual launch, with `lines` in place of those that set the same keys. They start on
// line 2.
static Launch *bind_with(const char *lines, bool padded, GError **error)
{
    Parameter parameters[PARAMETERS] = {
        {"in", "uchar", PARAMETER_GLOBAL, .element = element_vector(NUMBER_UCHAR, 1)},
        {"n", "uint", PARAMETER_VALUE, .element = element_vector(NUMBER_UINT, 1)},
        {"out", "float3", PARAMETER_GLOBAL, .element = element_vector(NUMBER_FLOAT, 3)},
        {"scale", "float2", PARAMETER_VALUE, .element = element_vector(NUMBER_FLOAT, 2)},
        {"pair", "Pair", PARAMETER_VALUE, .element = element_struct(8)},
        {"shared", "int", PARAMETER_LOCAL, .element = element_vector(NUMBER_INT, 1)},
        {"picture", "image2d_t", PARAMETER_IMAGE, .image_type = image_type_from_name("image2d_t")},
        {"sampler", "sampler_t", .kind = PARAMETER_SAMPLER},
    };
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "[s]\n%s\n", lines);
    for (size_t i = 0; i < G_N_ELEMENTS(usual_lines); i++) {
        g_autofree char *key =
            g_strdup_printf("\n%.*s", (int)strcspn(usual_lines[i], "=") + 1, usual_lines[i]);
        if (!strstr(text->str, key))
            g_string_append_printf(text, "%s\n", usual_lines[i]);
    }
    g_autoptr(GPtrArray) specs = launch_file_parse("k.launch", text->str, text->len, error);
    Signature signature = {.kernel = "k", .count = PARAMETERS, .parameters = parameters};
    return specs ? launch_bind(specs->pdata[0], &signature,
                               (BindOptions){.seed = 1, .padded = padded}, error)
                 : NULL;
}

static Launch *bound(const char *lines)
{
    g_autoptr(GError) error = NULL;
    Launch *launch = bind_with(lines, false, &error);
    ck_assert_msg(launch, "%s", error ? error->message : "");
    return launch;
}

static const void *data_of(const Launch *launch, unsigned index)
{
    return g_bytes_get_data(launch->data[index], NULL);
}

START_TEST(keys_refer_to_each_other_in_any_order)
{
    g_autoptr(Launch) launch =
        bound("in = random(global / local * (n - 1) % 100)\nglobal = 2 * n, n\n"
              "local = 4, 2\nglobal.offset = 0, 7\nn = 0x10 - -2 * 3 / 4 - 11");
    ck_assert_uint_eq(launch->grid.dimensions, 2);
    ck_assert_uint_eq(launch->grid.global[0], 12);
    ck_assert_uint_eq(launch->grid.offset[1], 7);
    ck_assert_uint_eq(launch->arguments[IN].size, 45);
    ck_assert_uint_eq(launch->arguments[OUT].size, 72 * 16);
}
END_TEST

START_TEST(values_have_their_bytes)
{
    g_autoptr(Launch) launch =
        bound("scale = -0.5f, 3 / 2.0\nin = values(1, 2, n)\nn = 255\n"
              "pair = fields(char(-1), uint(n + 1))\nout = values((1, 2, 3), 4)");
    ck_assert_mem_eq(data_of(launch, SCALE), ((float[]){-0.5F, 1.5F}), 8);
    ck_assert_mem_eq(data_of(launch, IN), "\1\2\377", 3);
    ck_assert_mem_eq(data_of(launch, OUT), ((float[]){1, 2, 3, 0, 4, 4, 4, 0}), 32);
    ck_assert_mem_eq(data_of(launch, PAIR), "\377\0\0\0", 4);
    ck_assert_uint_eq(((const guint32 *)data_of(launch, PAIR))[1], 256);
}
END_TEST

START_TEST(picked_numbers_do_not_depend_on_where_filling_starts)
{
    g_autoptr(Launch) launch = bound("in = pick(64, n, 200)");
    guint8 whole[64];
    guint8 part[16];
    fill_argument(&launch->arguments[IN], launch->data[IN], 0, sizeof whole, whole);
    fill_argument(&launch->arguments[IN], launch->data[IN], 24, sizeof part, part);
    ck_assert_mem_eq(whole + 24, part, sizeof part);
    unsigned threes = 0;
    for (size_t i = 0; i < sizeof whole; i++) {
        ck_assert(whole[i] == 3 || whole[i] == 200);
        threes += whole[i] == 3;
    }
    ck_assert(threes > 0 && threes < sizeof whole);
}
END_TEST

START_TEST(numbers_are_spelled_briefly_and_exactly)
{
    static const struct {
        NumberType type;
        double value;
        const char *text;
    } rows[] = {{NUMBER_FLOAT, 1, "1.0"},      {NUMBER_FLOAT, 0.1F, "0.1"},
                {NUMBER_FLOAT, -0.0, "-0.0"},  {NUMBER_FLOAT, 1500, "1500.0"},
                {NUMBER_FLOAT, 1e30, "1e+30"}, {NUMBER_DOUBLE, 0.1F, "0.10000000149011612"},
                {NUMBER_INT, -7, "-7"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = number_spell(rows[i].type, rows[i].value);
        ck_assert_str_eq(text, rows[i].text);
    }
}
END_TEST

START_TEST(buffers_are_exact_unless_padded)
{
    g_autoptr(Launch) exact = bound("in = random(0)");
    ck_assert_uint_eq(exact->arguments[IN].size, 1);
    g_autoptr(Launch) padded = bind_with("in = same(out) + 5\nout = zeros(2)", true, NULL);
    ck_assert_uint_eq(padded->arguments[IN].owner, OUT);
    ck_assert_uint_eq(padded->arguments[IN].shift, 5);
    g_autoptr(Launch) rounded = bind_with("in = iota(17)", true, NULL);
    ck_assert_uint_eq(rounded->arguments[IN].size, 32);
}
END_TEST

static const char *const mistakes[][2] = {
    {"n = m + 1", ":2: error: [s] n: 'm' is not a parameter"},
    {"in = random(n)\nn = 1 / (2 - 2)", ":3: error: [s] n: division by zero"},
    {"n = global\nglobal = n", "depends on itself"},
    {"n = -1", "n: -1 does not fit in uint"},
    {"n = 1.5", "needs a whole number"},
    {"n = 1,5", "expected 1 number, not 2"},
    {"n = 99999999999999999999", "up to 64 bits"},
    {"n = 4294967296 * 4294967296", "does not fit in 64 bits"},
    {"n = (3", "expected ')'"},
    {"n = 3 4", "expected an operator"},
    {"n =", "expected a number or a name"},
    {"n = in", "'in' is not a scalar"},
    {"n = 1\nn = 2", ":3: error: [s] n: already set on line 2"},
    {"arg.1 = 2", "already set as 'n'"},
    {"lenght = 2", ":2: error: [s] lenght: not a parameter of k(in, n, out"},
    {"what", ":2: error: expected `key = value`"},
    {"[s]", "appears twice"},
    {"in = pick(3)", "expected pick(count, value, ...)"},
    {"in = pick(3, 256)", "256 does not fit in uchar"},
    {"in = 7", "expected contents"},
    {"in = random(3, 9)", "expected random(count) or"},
    {"in = random(3, 9, 1)", "low end is above"},
    {"in = random(3, 0, 256)", "256 does not fit in uchar"},
    {"in = zeros(n - 4)", "at least 0, not -1"},
    {"in = zeros(100000000000)", "past the limit of 64 GiB"},
    {"in = file(no such file)", "cannot read the file"},
    {"in = bytes(0g)", "hexadecimal"},
    {"in = same(n)", "'n' is not a buffer"},
    {"in = same(out)\nout = same(in)", "circle"},
    {"in = zeros(4) + 4", "moved past its buffer"},
    {"out = bytes(00)", "not a whole number of 'float3'"},
    {"pair = 1", "is a struct"},
    {"pair = fields(int(1))", "4 bytes are not a whole number of 'Pair', which has 8"},
    {"shared = zeros(4)", "takes scratch(count)"},
    {"picture = image(rgb, float, 2, 2)", "'rgb' is not one of"},
    {"picture = image(r, float, 2, 2, zeros(3))", "has 16 bytes, and its contents 12"},
    {"sampler = sampler(cubic)", "'cubic' is not one of"},
    {"global = 0", "at least 1"},
    {"global = 1, 1, 1, 1", "one to three sizes"},
    {"global = 2000000, 2000000", "past the limit of 2^40"},
    {"local = 3", ":2: error: [s] local: the group size 3 does not divide"},
    {"local = 2, 2", "has 2 sizes, but global has 1"},
    {"kernel.options = '-DX", ":2: error: [s] kernel.options: "},
};

START_TEST(a_mistake_is_named)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Launch) launch = bind_with(mistakes[_i][0], false, &error);
    ck_assert_msg(!launch, "accepted: %s", mistakes[_i][0]);
    ck_assert(failed_with(error, RUNTIME_ERROR_INPUT));
    ck_assert_msg(strstr(error->message, mistakes[_i][1]), "%s", error->message);
}
END_TEST

static char *spelled_out(const char *text, size_t length)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) specs = launch_file_parse("k.launch", text, length, &error);
    GString *all = g_string_new(error ? error->message : NULL);
    for (unsigned i = 0; specs && i < specs->len; i++) {
        g_autofree char *section = spec_format(specs->pdata[i]);
        g_string_append(all, section);
    }
    return g_string_free(all, FALSE);
}

static const char *const saved_forms[] = {
    "[a]\nn = 1 | 2\nx = '|' | f(|)\n",
    "\xef\xbb\xbf[a]\r\nn = 1 | 2\r\nx = '|' | f(|)",
    "[a]\rn=1|2\rx='|'|f(|)\r",
    "# \xcf\xf0\xe8\n\n  [ a ]\n\tn = 1 | 2 # or | 3\n; so\n  x = '|' | f(|) ; last\n\n",
};

START_TEST(files_as_people_save_them)
{
    g_autofree char *all = spelled_out(saved_forms[_i], strlen(saved_forms[_i]));
    ck_assert_str_eq(all, "[a]\nn = 1\nx = '|'\n[a]\nn = 1\nx = f(|)\n"
                          "[a]\nn = 2\nx = '|'\n[a]\nn = 2\nx = f(|)\n");
}
END_TEST

static const struct {
    const char *start, *repeated;
    unsigned times;
    const char *outcome;
} large_files[] = {
    {"[a]\nx = ", "7", LAUNCH_LINE_LIMIT - 4, "7777\n"},
    {"[a]\nx = ", "7", LAUNCH_LINE_LIMIT, ":2: error: a line is limited"},
    {"[a]\nx = 1", "|1", LAUNCH_COUNT_LIMIT, "limited to 10000 launches"},
    {"[a]\n", "\n", LAUNCH_FILE_SIZE_LIMIT, "a launch file is limited"},
    {"x = 1", "", 0, "a [section] must come before"},
    {"", "", 0, "no [section]"},
};

START_TEST(limits_on_files)
{
    g_autoptr(GString) text = g_string_new(large_files[_i].start);
    for (unsigned i = 0; i < large_files[_i].times; i++)
        g_string_append(text, large_files[_i].repeated);
    g_autofree char *all = spelled_out(text->str, text->len);
    ck_assert_msg(strstr(all, large_files[_i].outcome), "%.200s", all);
}
END_TEST

START_TEST(limits_on_expressions)
{
    static const char *const pieces[] = {"(", "-", "1+"};
    g_autoptr(GString) line = g_string_new("n = ");
    for (int i = 0; i < 20000; i++)
        g_string_append(line, pieces[_i]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(bind_with(g_string_append(line, "1")->str, false, &error));
    ck_assert_ptr_nonnull(strstr(error->message, "levels deep"));
}
END_TEST

START_TEST(a_longer_buffer_starts_like_a_shorter_one)
{
    enum { LARGE = 20 << 20 }; // filled in pieces, by several threads
    Fill fill = {_i ? FILL_RANGE : FILL_BITS, .low = -3, .high = 4, .seed = 9};
    g_autofree guint8 *large = g_malloc(LARGE);
    guint8 small[13];
    fill_memory(&fill, NUMBER_CHAR, large, LARGE);
    fill_memory(&fill, NUMBER_CHAR, small, sizeof small);
    ck_assert_mem_eq(large, small, sizeof small);
    int low = 0;
    int high = 0;
    for (size_t i = LARGE - 5000; i < LARGE; i++) {
        low = MIN(low, (int)number_load(NUMBER_CHAR, large + i));
        high = MAX(high, (int)number_load(NUMBER_CHAR, large + i));
    }
    ck_assert_int_eq(low, _i ? -3 : -128);
    ck_assert_int_eq(high, _i ? 4 : 127);
}
END_TEST

START_TEST(every_half_survives_a_round_trip)
{
    unsigned wrong = 0;
    for (unsigned bits = 0; bits <= 0xffff; bits++) {
        guint16 half = (guint16)bits;
        Number value = number_load(NUMBER_HALF, &half);
        number_store(NUMBER_HALF, value, &half);
        wrong += half != bits && !isnan(value);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(number_load(NUMBER_HALF, &(guint16){0xc100}) == -2.5L);
}
END_TEST

static bool floats_agree(float a, float b, guint64 ulps, double relative)
{
    return numbers_agree(NUMBER_FLOAT, &a, &b, (Tolerance){.ulps = ulps, .relative = relative});
}

START_TEST(comparison_is_exact_unless_told_otherwise)
{
    float two_up = nextafterf(nextafterf(1, 2), 2);
    ck_assert(!floats_agree(0.0F, -0.0F, 0, 0) && floats_agree(0.0F, -0.0F, 1, 0));
    ck_assert(!floats_agree(1, two_up, 1, 0) && floats_agree(1, two_up, 2, 0));
    ck_assert(floats_agree(1000, 1000.5F, 0, 1e-3) && !floats_agree(1000, 1002, 0, 1e-3));
    ck_assert(!floats_agree(NAN, 1, 1000, 1000) && !floats_agree(INFINITY, G_MAXFLOAT, 1, 1));
    ck_assert(
        !numbers_agree(NUMBER_INT, &(int){1}, &(int){2}, (Tolerance){.ulps = 9, .relative = 9}));

    float expected[] = {1, 2, 3, 4, 5, 6, 7, 8};
    float found[] = {1, 2, 3, 0, 5, 0, 0, 0};
    Difference difference = compare_memory(element_vector(NUMBER_FLOAT, 3), (guint8 *)expected,
                                           (guint8 *)found, sizeof found, (Tolerance){0});
    ck_assert_uint_eq(difference.count, 2);
    ck_assert_uint_eq(difference.offset, 5 * sizeof(float));
}
END_TEST

TCase *launch_tests(void)
{
    TCase *tests = tcase_create("launches");
    tcase_add_test(tests, keys_refer_to_each_other_in_any_order);
    tcase_add_test(tests, values_have_their_bytes);
    tcase_add_test(tests, buffers_are_exact_unless_padded);
    tcase_add_test(tests, picked_numbers_do_not_depend_on_where_filling_starts);
    tcase_add_test(tests, numbers_are_spelled_briefly_and_exactly);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(mistakes));
    tcase_add_loop_test(tests, files_as_people_save_them, 0, G_N_ELEMENTS(saved_forms));
    tcase_add_loop_test(tests, limits_on_files, 0, G_N_ELEMENTS(large_files));
    tcase_add_loop_test(tests, limits_on_expressions, 0, 3);
    tcase_add_loop_test(tests, a_longer_buffer_starts_like_a_shorter_one, 0, 2);
    tcase_add_test(tests, every_half_survives_a_round_trip);
    tcase_add_test(tests, comparison_is_exact_unless_told_otherwise);
    return tests;
}
