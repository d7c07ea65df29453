// Copies the condition of an #if, for a guard elsewhere. That works only if the macros that it
// names have not changed in between.
#include "passes/config/conditions.h"

#include "passes/config/dependencies.h"
#include "passes/config/guard.h"
#include "passes/config/macros.h"

static bool is_stable(const GuardPlace *guard, const char *name, int time, GHashTable *checked)
{
    GPtrArray *events = macro_events(guard->unit, name);
    if (!events || !g_hash_table_add(checked, (void *)name))
        return !word_counts_places(name);
    FOR_EACH (const MacroEvent, event, events) {
        if (event->time >= MIN(time, guard->time) && event->time < MAX(time, guard->time))
            return false;
        FOR_EACH (const char, token, event->body) {
            if (!is_stable(guard, token, time, checked))
                return false;
        }
    }
    return true;
}

bool name_is_stable(const GuardPlace *guard, const char *name, int time)
{
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    return is_stable(guard, name, time, checked);
}

static bool holds_guard(const GuardPlace *guard, const Directive *directive)
{
    const Directive *branch = source_branch_at(guard->unit->main, guard->offset);
    while (branch && branch->opening != directive->opening)
        branch = branch->parent;
    return branch != NULL;
}

// The condition of a branch as it turned out, or NULL if it cannot be tested again.
static char *branch_condition(const GuardPlace *guard, const Directive *branch)
{
    int time = macros_time(branch->span.source, branch->span.begin);
    g_autoptr(GString) text = g_string_new(NULL);
    bool tests_name = g_str_has_suffix(branch->keyword, "def");
    const Token *previous = NULL;
    FOR_EACH (const Token, token, branch->words) {
        if (tests_name && previous) // compilers ignore the rest
            break;
        if (!name_is_stable(guard, token->text, time) ||
            g_str_has_prefix(token->text, "__has_include"))
            return NULL;
        g_string_append_printf(text, "%s%s", previous && previous->end < token->begin ? " " : "",
                               token->text);
        previous = token;
    }
    bool is_negated = g_str_has_suffix(branch->keyword, "ndef") == branch->is_active;
    return arena_printf(guard->unit->arena, "%s%s(%s)", is_negated ? "!" : "",
                        tests_name ? "defined" : "", text->str);
}

const Directive *find_conditions(const GuardPlace *guard, const Directive *directive,
                                 GPtrArray *conditions)
{
    if (!directive || (directive->opening && holds_guard(guard, directive)))
        return NULL;
    const Directive *stuck = find_conditions(guard, directive_enclosing(directive), conditions);
    if (stuck || !directive->opening || (directive->parent && !directive->parent->is_active) ||
        !group_may_change(directive->opening))
        return stuck;
    for (const Directive *branch = directive->opening; branch->kind <= DIRECTIVE_ELIF;
         branch = branch->next) {
        char *condition = branch_condition(guard, branch);
        if (!condition || source_is_reread(branch->span.source))
            return branch;
        guard_require(conditions, condition);
        if (branch->is_active)
            break;
    }
    return NULL;
}
