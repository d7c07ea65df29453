// Runs the rules on each kernel, and on each helper that nothing in the file calls.
#include "passes/rules/rules.h"

#include <inttypes.h>

// For a whole file: a few seconds.
enum { FILE_STEPS = 100000000 };

void report_fault(Pass *pass, Moment at, const char *rule, bool is_sure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    // A helper's fault may be its caller's, so it can be silenced at the call too.
    Span span = at.call && pass_silenced(pass, at.call->span, rule) ? at.call->span : at.node->span;
    if (is_sure)
        pass_finding(pass, span, rule, false, "%s", message);
    else
        pass_advice(pass, span, rule, "possible, but not certain: %s", message);
    if (at.call)
        pass_note(pass, at.call->span, "reached through this call");
}

bool premises_ignore_index(const Premise *premises)
{
    FOR_EACH_PREMISE(premise, premises)
    {
        const Test *test = &premise->test;
        bool is_end_of_data = test->roominess > 0 && (test->origins & FROM_GROUP);
        if (premise->is_in_later_iteration || ((test->origins & FROM_ITEM) && !is_end_of_data))
            return false;
    }
    return true;
}

bool premises_ignore_iteration(const Premise *premises)
{
    FOR_EACH_PREMISE(premise, premises)
    {
        if (premise->is_in_loop && !premise->is_loop_test && premise->test.roominess <= 0)
            return false;
        // A queue's count is 0 until an earlier iteration has filled it.
        if (premise->is_repeated && (premise->test.origins & FROM_DATA))
            return false;
    }
    return true;
}

static const char *join_dimensions(Arena *arena, Shape shape, const int64_t numbers[3],
                                   const char *between)
{
    GPtrArray *parts = arena_list(arena);
    for (int d = 0; d < (shape.size[2] > 1 ? 3 : shape.size[1] > 1 ? 2 : 1); d++)
        g_ptr_array_add(parts, arena_printf(arena, "%" PRId64, numbers[d]));
    return arena_join(arena, between, parts);
}

const char *item_name(Arena *arena, Shape shape, int item)
{
    int64_t id[3];
    shape_item_id(shape, item, id);
    const char *ids = join_dimensions(arena, shape, id, ", ");
    return arena_printf(arena, strchr(ids, ',') ? "work-item (%s)" : "work-item %s", ids);
}

const char *shape_name(Arena *arena, Shape shape)
{
    return join_dimensions(arena, shape, shape.size, " x ");
}

const char *element_name(Arena *arena, Number address)
{
    const Object *object = address.object;
    const Type *type = object->type;
    bool is_target = object->decl->type != type;
    if (address.unknown)
        return arena_printf(arena, "an element of '%s'", object->decl->name);
    const char *name = object->decl->name;
    for (int64_t rest = address.known; is_target || type->kind == TYPE_ARRAY; is_target = false) {
        type = is_target ? type : type->element;
        int64_t size = MAX(type->size, 1), index = rest / size - (rest % size < 0);
        name = arena_printf(arena, "%s[%" PRId64 "]", name, index);
        rest -= index * size;
    }
    return arena_printf(arena, "'%s'", name);
}

// Returns the steps that it took.
static long check_entry(Pass *pass, Decl *entry)
{
    g_autoptr(Arena) arena = arena_new();
    Survey *survey = survey_new(arena, entry);
    check_alignment(pass, survey);
    check_bounds(pass, survey);
    check_unset_reads(pass, survey);
    if (entry->is_kernel) {
        check_barriers(pass, survey);
        check_races(pass, survey);
        const Rehearsal *first = survey->groups->pdata[0];
        if (first->is_partial)
            pass_advice(pass, entry->name_span, "check",
                        "'%s' is so long that only its start was checked for faults", entry->name);
        else if (first->touches->len)
            pass_advice(pass, entry->name_span, "check",
                        "the barriers and local memory of '%s' were checked in a group of %s",
                        entry->name, shape_name(arena, first->shape));
    }
    return survey_steps(survey);
}

void check_rules(Pass *pass)
{
    if (!pass->request->checks)
        return;
    Unit *unit = pass->unit;
    GHashTable *called = arena_pointer_map(unit->arena);
    GPtrArray *functions = arena_list(unit->arena);
    g_ptr_array_extend(functions, unit->functions, NULL, NULL);
    g_ptr_array_extend(functions, unit->included_kernels, NULL, NULL);
    FOR_EACH (Decl, function, functions) {
        FOR_EACH_NODE (node, function_body(function)) {
            if (node->kind == NODE_CALL)
                g_hash_table_add(called, node->decl);
        }
    }
    long steps = 0;
    FOR_EACH (Decl, function, functions) {
        if (!function->is_kernel && g_hash_table_contains(called, function))
            continue;
        const char *obstacle = steps > FILE_STEPS ? "the file is too long"
                               : !function_can_run(function)
                                   ? "it jumps with goto, or into a nested case"
                                   : NULL;
        if (obstacle)
            pass_advice(pass, function->name_span, "check", "'%s' was not checked for faults: %s",
                        function->name, obstacle);
        else
            steps += check_entry(pass, function);
        if (function->is_kernel && pass->request->explains)
            explain_speed(pass, function);
    }
    check_punning(pass);
}
