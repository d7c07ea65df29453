// type-punning: a declared variable or array is accessed through a pointer to an incompatible type.
// C99 6.5p7 leaves that undefined, and optimisers do move such accesses past each other.
#include "passes/analysis/punning.h"
#include "passes/rules/rules.h"

#define RULE "type-punning"

void check_punning(Pass *pass)
{
    Arena *arena = pass->unit->arena;
    FOR_EACH (const Pun, pun, unit_puns(pass->unit)) {
        const Decl *variable = pun->variable;
        report_fault(
            pass, (Moment){.node = pun->cast}, RULE, pun->may_change_results,
            "'%s' holds '%s' but is accessed as '%s', so optimisers may change the result; "
            "use a union or as_type()",
            variable->name, type_unqualified(arena, pun->held),
            type_unqualified(arena, pun->accessed));
        pass_note(pass, variable->name_span, "'%s' is declared here", variable->name);
    }
}
