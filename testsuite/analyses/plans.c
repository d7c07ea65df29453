// Which streams are legal in a loop, and how many tests of overlap they need, whatever they cost.
#include "passes/loops/plan.h"

#include "testsuite/analyses/suites.h"

// A stream is the first letter of its kind, in capitals if it stores: Wide, Batched, Cell, or
// Last for a carried value. An optional store has a question mark.
static const struct {
    const char *body, *streams;
    guint separations;
} loops[] = {
    {"sum += a[i];", "w", 0},
    {"sum += a[i * n];", "b", 0},
    {"sum += a[i / 2];", "w", 0},
    {"sum += a[i / 3];", "", 0},
    {"sum += a[i * i];", "", 0},
    {"if (sum) sum += a[i];", "", 0},
    {"sum += sum & 1 ? a[i] : -a[i];", "w", 0},
    {"b[i] = a[i];", "wW", 1},
    {"b[i] = table[i];", "wW", 0},
    {"b[i] = own[i];", "wW", 0},
    {"b[i] += 1;", "wW", 0},
    {"b[i] = a[i % n];", "W", 1},
    {"b[i] = b[i + 1];", "wW", 0},
    {"b[i] = b[i - 1];", "lW", 0},
    {"b[i] = b[i - 2];", "", 0},
    {"b[i * n] = b[(i - 1) * n];", "lB", 0},
    {"b[i * n] += 1;", "bB", 0},
    {"b[i * n] = 1;", "", 0},
    {"b[0] += a[i];", "cCw", 1},
    {"b[0] = i;", "C", 0},
    {"if (b[0] < i) b[0] = i;", "cC?", 0},
    {"if (sum & i) b[0] = i;", "", 0},
    {"b[0] += i, b[1] -= i;", "cCcC", 0},
    {"b[0] += i, b[n] -= i;", "cCcC", 1},
    {"b[0] += i, *(__global uchar *)b ^= 1;", "", 0},
    {"b[i] = a[0];", "cW", 1},
    {"b[a[i]] = i;", "", 0},
    {"b[b[0]] += i;", "ccC", 1},
};

static char *describe(const AccessPlan *plan)
{
    static const char letters[] = {
        [STREAM_WIDE] = 'w', [STREAM_BATCHED] = 'b', [STREAM_CELL] = 'c', [STREAM_CARRIED] = 'l'};
    GString *text = g_string_new(NULL);
    FOR_EACH (const Stream, stream, plan->streams) {
        char letter = letters[stream->kind];
        g_string_append_printf(text, "%c%s", stream->stores ? g_ascii_toupper(letter) : letter,
                               stream->is_optional ? "?" : "");
    }
    return g_string_free(text, FALSE);
}

START_TEST(legal_streams)
{
    g_autofree char *text =
        g_strdup_printf("int f(__global int *a, __global int *b, __global int *restrict own,\n"
                        "      __constant int *table, int n)\n"
                        "{ int sum = 0; for (int i = 0; i < n; i++) { %s } return sum; }",
                        loops[_i].body);
    g_autoptr(Unit) unit = parsed(text);
    const Trace *trace = trace_loop(unit->arena, first_node(last_function(unit), NODE_FOR));
    AccessPlan *plan = plan_new(unit->arena, trace, SHAPE_LOOP, false);
    plan_cells(plan);
    plan_carried(plan);
    plan_wide_streams(plan, true, true);
    plan_batches(plan, true);
    plan_sources(plan);
    plan_hazards(plan);
    g_autofree char *streams = describe(plan);
    ck_assert_msg(g_str_equal(streams, loops[_i].streams), "'%s' for: %s", streams, loops[_i].body);
    ck_assert_msg(!*streams || plan->separations->len == loops[_i].separations, "%u tests for: %s",
                  plan->separations->len, loops[_i].body);
}

void add_plan_tests(TCase *tests)
{
    tcase_add_loop_test(tests, legal_streams, 0, G_N_ELEMENTS(loops));
}
