// The path machine's constraints. Whatever they conclude from tests that some numbers pass must be
// true of those numbers.
#include "passes/values/constraints.h"

#include "testsuite/analyses/suites.h"

enum { WORLDS = 3000, VARIABLES = 3, TESTS = 6 };

// A value, and what it is for the numbers that the variables hold.
typedef struct {
    Value value;
    int64_t number;
} Sample;

typedef struct {
    Symbols *symbols;
    GRand *random;
    Sample variables[VARIABLES];
} World;

static Sample literal(World *world, int low, int high)
{
    int64_t number = g_rand_int_range(world->random, low, high + 1);
    return (Sample){value_constant(world->symbols, number), number};
}

static Sample expression(World *world, int depth)
{
    static const Operator operators[] = {OP_ADD, OP_SUB, OP_MUL,         OP_DIV,
                                         OP_REM, OP_AND, OP_LT,          OP_GE,
                                         OP_EQ,  OP_NE,  OP_LOGICAL_AND, OP_LOGICAL_OR};
    if (depth == 0)
        return g_rand_int_range(world->random, 0, 3)
                   ? world->variables[g_rand_int_range(world->random, 0, VARIABLES)]
                   : literal(world, -4, 4);
    Operator op = operators[g_rand_int_range(world->random, 0, G_N_ELEMENTS(operators))];
    Sample left = expression(world, g_rand_int_range(world->random, 0, depth));
    Sample right = op == OP_DIV || op == OP_REM
                       ? literal(world, 1, 5)
                       : expression(world, g_rand_int_range(world->random, 0, depth));
    int64_t a = left.number, b = right.number, divisor = MAX(b, 1);
    int64_t results[] = {
        [OP_ADD] = a + b,       [OP_SUB] = a - b,          [OP_MUL] = a * b,
        [OP_DIV] = a / divisor, [OP_REM] = a % divisor,    [OP_AND] = a & b,
        [OP_LT] = a < b,        [OP_GE] = a >= b,          [OP_EQ] = a == b,
        [OP_NE] = a != b,       [OP_LOGICAL_AND] = a && b, [OP_LOGICAL_OR] = a || b};
    return (Sample){value_operate(world->symbols, op, left.value, right.value), results[op]};
}

START_TEST(conclusions_are_true)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int decided = 0;
    for (int i = 0; i < WORLDS; i++) {
        g_autoptr(Arena) arena = arena_new();
        World world = {.symbols = symbols_new(arena), .random = random};
        for (int v = 0; v < VARIABLES; v++)
            world.variables[v] =
                (Sample){value_fresh(world.symbols, NULL), g_rand_int_range(random, -6, 7)};
        const Constraints *known = NULL;
        for (int t = 0; t < TESTS; t++) {
            Sample test = expression(&world, 3);
            Interval range = constraints_bounds(world.symbols, known, test.value);
            Answer answer = constraints_decide(world.symbols, known, test.value);
            decided += answer != ANSWER_UNKNOWN && test.value->count > 0;
            known = constraints_assume(world.symbols, known, test.value, test.number != 0);
            if (test.number < range.low || test.number > range.high ||
                answer == (test.number ? ANSWER_NO : ANSWER_YES) ||
                !constraints_consistent(world.symbols, known))
                ck_abort_msg("a false conclusion at test %d of world %d", t, i);
        }
    }
    ck_assert_int_gt(decided, WORLDS / 2);
}

START_TEST(tests_combine)
{
    g_autoptr(Arena) arena = arena_new();
    Symbols *symbols = symbols_new(arena);
    Value i = value_fresh(symbols, NULL), n = value_fresh(symbols, NULL);
    const Constraints *known = constraints_assume_natural(symbols, NULL, i);
    known = constraints_assume(symbols, known, value_operate(symbols, OP_LT, i, n), true);
    ck_assert(constraints_at_most(symbols, known, value_offset(symbols, i, 1), n));
    ck_assert(!constraints_at_most(symbols, known, value_offset(symbols, i, 2), n));

    // 0 <= i, i < 2 and i != 0 leave one number.
    Value two = value_constant(symbols, 2);
    known = constraints_assume(symbols, known, value_operate(symbols, OP_LT, i, two), true);
    int64_t number;
    ck_assert(!constraints_constant(symbols, known, i, &number));
    ck_assert(
        constraints_constant(symbols, constraints_assume(symbols, known, i, true), i, &number));
    ck_assert_int_eq(number, 1);
}

void add_constraint_tests(TCase *tests)
{
    tcase_add_test(tests, conclusions_are_true);
    tcase_add_test(tests, tests_combine);
}
