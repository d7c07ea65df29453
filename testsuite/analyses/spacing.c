// Whether the rows of a loop, or two copies, are proved apart, tested at run time, or neither.
#include "passes/async/spacing.h"

#include "testsuite/analyses/suites.h"

typedef enum { DECLINED, TESTED, PROVED } Outcome;

static const struct {
    const char *header, *row;
    Outcome outcome;
} loops[] = {
    {"int r = 0; r < n; r++", "t + r * 8, 8", PROVED},
    {"int r = n; r >= 0; r--", "t + r * w, w", PROVED},
    {"uint r = 0; r < 4; r++", "t + r * 8, 8", PROVED},
    {"uint r = v; r < u; r++", "t + (size_t)r * 8, 8", PROVED},
    {"size_t r = 0; r < u; r++", "t + r * (v + 1UL), v", PROVED},
    {"int r = 0; r < 4; r++", "t + r * eight, 8", PROVED},
    {"int r = 0; r < 8; r++", "t + (uchar)(r * 32), 8", PROVED},
    {"int r = 0; r < n; r++", "t + r * w, 8", TESTED},
    {"uint r = 0; r < u; r++", "t + r * 8, 8", TESTED},
    {"uint r = 0; r < 4; r++", "t + r * (8 + v), 8", TESTED},
    {"uint r = 0; r < u; r += 2", "t + (size_t)r * 8, 8", TESTED},
    {"uint r = v; r != 3; r++", "t + (size_t)r * 8, 8", TESTED},
    {"int r = 0; r < n; r++", "t + (uint)(r * 8), 8", TESTED},
    {"int r = 0; r < n; r++", "t + r * 7, 8", DECLINED},
    {"int r = 0; r < n; r++", "t + r * 0, w", DECLINED},
    {"int r = 0; r < 9; r++", "t + (uchar)(r * 32), 8", DECLINED},
    {"uint r = 0; r < 5; r++", "t + r * 0x40000000, 8", DECLINED},
    {"int r = 0; r < n; r++", "t + r * r * 8, 8", DECLINED},
    {"int r = 0; r < n; r++", "t + r / 2 * 16, 8", DECLINED},
    {"int r = 0; r < n; r++, w--", "t + r * w, 8", DECLINED},
    {"int r = 0; r < n; r++", "t + r * in[0], 8", DECLINED},
    {"int r = 0; r < n; r++", "t + r * (64 / n), 8", DECLINED},
    {"int r = 0; r < n; r++", "t + r * (get_global_id(0) / 64), 8", DECLINED},
};

static const struct {
    const char *first, *between, *second;
    bool are_apart;
} pairs[] = {
    {"t, 8", "", "t + eight, 8", true},
    {"t + 8, w", "", "t, 8", true},
    {"t, w", "", "t + 2 * w, w", true},
    {"t, min(n, 8)", "", "t + 8, 8", true},
    {"t, get_local_size(0)", "", "t + 32, 8", true},
    {"t + w, 8", "w += 8;", "t + w, 8", true},
    {"t, 9", "", "t + 8, 8", false},
    {"t, 32", "", "t + get_local_size(0), 8", false},
    {"t + u, 8", "", "t + (u + 8), 8", false},
    {"t + w, 8", "if (n) w -= 4;", "t + w + 8, 8", false},
    {"t + (get_global_id(0) - get_local_id(0)), 8", "", "t + get_group_id(0) * 32 + 8, 8", false},
};

static char *kernel_text(const char *code)
{
    return g_strdup_printf(
        "#define COPY(to, count) e = async_work_group_copy(to, in, count, 0); "
        "wait_group_events(1, &e);\n"
        "__kernel __attribute__((reqd_work_group_size(32, 1, 1)))\n"
        "void k(__global int *in, __local int *t, int n, int w, uint u, uint v)\n"
        "{ const int eight = 8; event_t e; %s }",
        code);
}

START_TEST(rows)
{
    g_autofree char *loop =
        g_strdup_printf("for (%s) { COPY(%s) }", loops[_i].header, loops[_i].row);
    g_autofree char *text = kernel_text(loop);
    g_autoptr(Unit) unit = parsed(text);
    Rows found;
    ck_assert_pstr_eq(rows_parse(first_node(last_function(unit), NODE_FOR), NUMBERS_FREE, &found),
                      NULL);
    GPtrArray *tests = arena_list(unit->arena);
    Outcome outcome = !rows_are_apart(&found, true, tests) ? DECLINED
                      : tests->len                         ? TESTED
                                                           : PROVED;
    ck_assert_msg(outcome == loops[_i].outcome, "outcome %d for: %s", outcome, loop);
}

START_TEST(two_copies)
{
    g_autofree char *code = g_strdup_printf("{ COPY(%s) %s COPY(%s) }", pairs[_i].first,
                                            pairs[_i].between, pairs[_i].second);
    g_autofree char *text = kernel_text(code);
    g_autoptr(Unit) unit = parsed(text);
    const Node *body = function_body(last_function(unit)), *block = body->kids[body->kid_count - 1];
    const Trace *trace =
        trace_copies(unit->arena, block->kids[0], block->kids[block->kid_count - 1], NUMBERS_FIXED);
    Copy copies[2];
    ck_assert_uint_eq(trace->calls->len, 2);
    FOR_EACH (const TracedCall, call, trace->calls)
        copy_parse(call->node, &copies[call_index]);
    ck_assert_msg(copies_are_apart(unit->arena, trace, &copies[0], &copies[1]) ==
                      pairs[_i].are_apart,
                  "wrong for: %s", code);
}

void add_spacing_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rows, 0, G_N_ELEMENTS(loops));
    tcase_add_loop_test(tests, two_copies, 0, G_N_ELEMENTS(pairs));
}
