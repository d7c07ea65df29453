// The constants, helpers and attributes that another configuration may change.
#ifndef PASSES_CONFIG_CONFIGURABLE_H
#define PASSES_CONFIG_CONFIGURABLE_H

#include "passes/front/unit.h"

// Whether a macro or a conditional decides its value, be it through other declarations.
bool constant_may_change(const Decl *constant);
// The same for a NODE_INTEGER or a NODE_SIZEOF.
bool literal_may_change(const Node *literal);
// Whether it names any macro that may change.
bool span_has_changing_macro(Span span);
// Whether it holds code under a conditional that may go another way.
bool span_has_conditional(Span span);
// Whether a conditional chooses the helper's definition, or a part of it.
bool helper_may_change(const Decl *helper, const Node *call);

// The sizes in a kernel's reqd_work_group_size, if they hold wherever its code runs, in every
// configuration. Edits may rely on no others.
bool function_fixed_group_size(Decl *function, int64_t sizes[3]);
// Whether each work-group is required to have one work-item: here, or in every configuration.
bool function_runs_alone(Decl *function);
bool function_always_runs_alone(Decl *function);

#endif
