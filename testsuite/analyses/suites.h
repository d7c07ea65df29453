// The suites that test the analyses directly, and what they share.
#ifndef TESTSUITE_ANALYSES_SUITES_H
#define TESTSUITE_ANALYSES_SUITES_H

#include "passes/front/unit.h"

#include <check.h>

// Fails the test if the text does not parse. The text must outlive the unit.
Unit *parsed(const char *text);
// The first node of this kind in the function.
Node *first_node(Decl *function, NodeKind kind);
Decl *last_function(const Unit *unit);

void add_value_model_tests(TCase *tests);
void add_constraint_tests(TCase *tests);
void add_uniformity_tests(TCase *tests);
void add_event_tests(TCase *tests);
void add_spacing_tests(TCase *tests);
void add_estimate_tests(TCase *tests);
void add_plan_tests(TCase *tests);
void add_folding_tests(TCase *tests);
void add_trait_tests(TCase *tests);
void add_directive_tests(TCase *tests);

#endif
