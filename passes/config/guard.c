#include "passes/config/guard.h"

Guard guard_new(Arena *arena)
{
    return (Guard){.conditions = arena_list(arena),
                   .tests = arena_list(arena),
                   .run_tests = arena_list(arena)};
}

void guard_require(GPtrArray *list, const char *test)
{
    if (!g_ptr_array_find_with_equal_func(list, test, g_str_equal, NULL))
        g_ptr_array_add(list, (void *)test);
}

static void require_all(GPtrArray *list, const GPtrArray *tests)
{
    FOR_EACH (const char, test, tests)
        guard_require(list, test);
}

void guard_merge(Guard *guard, Guard other)
{
    guard->obstacle = guard->obstacle ? guard->obstacle : other.obstacle;
    require_all(guard->conditions, other.conditions);
    require_all(guard->tests, other.tests);
    require_all(guard->run_tests, other.run_tests);
}

bool guard_has_tests(Guard guard)
{
    return guard.tests->len || guard.run_tests->len;
}

bool guard_is_empty(Guard guard)
{
    return !guard.conditions->len && !guard_has_tests(guard);
}

const char *guard_condition(Arena *arena, Guard guard)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    require_all(all, guard.conditions);
    return all->len ? arena_join(arena, " && ", all) : NULL;
}

const char *guard_test(Arena *arena, Guard guard)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    require_all(all, guard.tests);
    require_all(all, guard.run_tests);
    return all->len ? arena_join(arena, " && ", all) : NULL;
}
