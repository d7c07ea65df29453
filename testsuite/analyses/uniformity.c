// What the uniformity analysis says of the argument of probe(), and of reaching that call.
#include "passes/analysis/uniformity.h"

#include "testsuite/analyses/suites.h"

static const struct {
    const char *body;
    Uniformity value, reach;
} cases[] = {
    {"probe(n + get_group_id(0) * get_local_size(0));", UNIFORM, UNIFORM},
    {"probe(in[n]);", UNIFORM, UNIFORM},
    {"probe(in[id]);", DIVERGENT, UNIFORM},
    {"probe(atomic_inc(in));", DIVERGENT, UNIFORM},
    {"probe(((volatile __global int *)in)[0]);", MAYBE_UNIFORM, UNIFORM},
    // These may cancel the work-item's place, but nothing proves it.
    {"probe(get_global_id(0) - id);", MAYBE_UNIFORM, UNIFORM},
    {"probe(get_global_id(0) / 64);", MAYBE_UNIFORM, UNIFORM},
    {"probe(get_global_id(1));", MAYBE_UNIFORM, UNIFORM},
    {"id = n; probe(id);", UNIFORM, UNIFORM},
    {"if (id) n = 1; probe(n);", DIVERGENT, UNIFORM},
    {"if (n) probe(1);", UNIFORM, UNIFORM},
    {"if (id < n) probe(1);", UNIFORM, DIVERGENT},
    {"if (id) return; probe(1);", UNIFORM, DIVERGENT},
    {"if (n) return; probe(1);", UNIFORM, UNIFORM},
    {"for (int i = 0; i < 4; i++) { probe(n); n = id; }", DIVERGENT, UNIFORM},
    {"for (int i = 0; i < 4; i++) { probe(1); if (id) break; }", UNIFORM, DIVERGENT},
    {"for (int i = 0; i < 4; i++) { probe(1); if (id) continue; }", UNIFORM, UNIFORM},
    {"int i = 0; while (i < id) i++; probe(i);", DIVERGENT, UNIFORM},
    {"switch (id) { case 1: probe(1); }", UNIFORM, DIVERGENT},
    {"if (id) goto end; n++; end: probe(1);", UNIFORM, MAYBE_UNIFORM},
    {"probe(twice(n));", UNIFORM, UNIFORM},
    {"probe(twice(id));", DIVERGENT, UNIFORM},
    {"int *p = &n; *p = id; probe(n);", MAYBE_UNIFORM, UNIFORM},
    {"int2 v = (int2)(id, n); probe(v.x);", DIVERGENT, UNIFORM},
    {"int2 v = (int2)(id, n); probe(v.y);", MAYBE_UNIFORM, UNIFORM},
};

START_TEST(agreement)
{
    g_autofree char *text =
        g_strdup_printf("void probe(long x); int twice(int x) { return 2 * x; }\n"
                        "__kernel void k(__global int *in, int n) { int id = get_local_id(0); %s }",
                        cases[_i].body);
    g_autoptr(Unit) unit = parsed(text);
    int calls = 0;
    FOR_EACH_NODE (call, function_body(last_function(unit))) {
        if (call->kind != NODE_CALL || !g_str_equal(call->decl->name, "probe"))
            continue;
        Uniformity value = value_agreement(call->kids[0]).level;
        Uniformity reach = reach_agreement(call).level;
        ck_assert_msg(value == cases[_i].value && reach == cases[_i].reach,
                      "value %d and reach %d in: %s", value, reach, cases[_i].body);
        calls++;
    }
    ck_assert_int_eq(calls, 1);
}

void add_uniformity_tests(TCase *tests)
{
    tcase_add_loop_test(tests, agreement, 0, G_N_ELEMENTS(cases));
}
