#include "testsuite/analyses/suites.h"
#include "testsuite/run_suite.h"

#include <string.h>

Unit *parsed(const char *text)
{
    Unit *unit = unit_parse("test.cl", text, strlen(text), (const char *[]){"-w", NULL}, false);
    FOR_EACH (const ParseError, error, unit->errors)
        ck_abort_msg("%s", error->message);
    return unit;
}

Node *first_node(Decl *function, NodeKind kind)
{
    FOR_EACH_NODE (node, function_body(function)) {
        if (node->kind == kind)
            return node;
    }
    ck_abort_msg("%s has no node of kind %d", function->name, kind);
    return NULL;
}

Decl *last_function(const Unit *unit)
{
    return unit->functions->pdata[unit->functions->len - 1];
}

int main(void)
{
    TCase *tests = tcase_create("analyses");
    tcase_set_timeout(tests, 300);
    add_value_model_tests(tests);
    add_constraint_tests(tests);
    add_uniformity_tests(tests);
    add_event_tests(tests);
    add_spacing_tests(tests);
    add_estimate_tests(tests);
    add_plan_tests(tests);
    add_folding_tests(tests);
    add_trait_tests(tests);
    add_directive_tests(tests);
    Suite *suite = suite_create("analyses");
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
