#include "passes/paths/choices.h"

#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/values/constraints.h"

enum { LOOK_BACK = 64 }; // choices

typedef enum {
    PLAIN,   // the constraints relate it to other tests
    RESIDUE, // and this to other small residues
    BITS,
    OPAQUE
} Clarity;

// What a test compares, and a variable that it is computed from.
typedef struct {
    const Symbol *symbol, *variable;
    Clarity clarity;
    uint64_t bits; // of the variable, that it depends on
} Operand;

typedef struct {
    const Node *branch;
    bool way;
    GPtrArray *operands;
} Choice;

struct Choices {
    Arena *arena;
    GPtrArray *made, *doubts;
};

Choices *choices_new(Arena *arena)
{
    Choices *choices = ARENA_NEW(arena, Choices);
    *choices = (Choices){arena, arena_list(arena), arena_list(arena)};
    return choices;
}

static bool is_variable(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_DATA || symbol->kind == SYMBOL_GROUP ||
           (symbol->kind == SYMBOL_FREE && !symbol->key);
}

static Operand classify(const Symbol *symbol)
{
    Operand operand = {symbol, NULL, OPAQUE, UINT64_MAX};
    Value number = symbol->b && symbol->b->count == 0 ? symbol->b : NULL;
    if (symbol->op == OP_AND || symbol->op == OP_REM) {
        bool is_residue = symbol->op == OP_REM && number && number->low <= RESIDUE_LIMIT;
        operand.clarity = is_residue ? RESIDUE : BITS;
        uint64_t low = number ? (uint64_t)number->low : 0;
        if (number && (symbol->op == OP_AND || (low & (low - 1)) == 0))
            operand.bits = symbol->op == OP_AND ? low : low - 1;
    } else if (is_variable(symbol) || symbol_is_extreme(symbol) ||
               (symbol->kind == SYMBOL_OPERATION && symbol->op != OP_OR && symbol->op != OP_XOR &&
                symbol->op != OP_SHL)) {
        operand.clarity = PLAIN;
    }
    return operand;
}

// `outer` is the outermost symbol around `value` that is not plain, if there is one.
static void add_operands(Arena *arena, GPtrArray *operands, Value value, Operand outer)
{
    for (int i = 0; value && i < value->count; i++) {
        const Symbol *symbol = term_symbol(value, i);
        Operand operand = outer.clarity == PLAIN ? classify(symbol) : outer;
        if (outer.clarity != PLAIN && symbol->op == OP_SHR && symbol->b->count == 0)
            operand.bits <<= symbol->b->low & 63;
        if (is_variable(symbol)) {
            Operand *kept = ARENA_NEW(arena, Operand);
            *kept = operand;
            kept->variable = symbol;
            g_ptr_array_add(operands, kept);
        } else if (symbol->weight <= SYMBOL_WEIGHT_LIMIT) {
            add_operands(arena, operands, symbol->a, operand);
            add_operands(arena, operands, symbol->b, operand);
        }
    }
}

static bool branch_has_events(const Choice *choice)
{
    return node_async_parts(node_statement(choice->branch)) & HAS_EVENT;
}

// A plain test is often an early return that every path passes, and a remainder is often the tail
// of a loop over the quotient. Neither should cast doubt on all that follows.
static bool may_contradict(const Choice *first, const Choice *second)
{
    FOR_EACH (const Operand, a, first->operands) {
        FOR_EACH (const Operand, b, second->operands) {
            Clarity clearer = MIN(a->clarity, b->clarity), darker = MAX(a->clarity, b->clarity);
            if (a->variable != b->variable || a->symbol == b->symbol || !(a->bits & b->bits))
                continue;
            if (clearer == PLAIN
                    ? darker == OPAQUE && branch_has_events(first) && branch_has_events(second)
                    : darker >= BITS)
                return true;
        }
    }
    return false;
}

static gboolean same_doubt(const void *first, const void *second)
{
    const Doubt *a = first, *b = second;
    return a->earlier == b->earlier && a->later == b->later && a->earlier_way == b->earlier_way &&
           a->later_way == b->later_way;
}

static bool has_doubt(const Choices *choices, const Doubt *doubt)
{
    return g_ptr_array_find_with_equal_func(choices->doubts, doubt, same_doubt, NULL);
}

static void add_doubt(Arena *arena, GPtrArray *doubts, Doubt doubt)
{
    Doubt *kept = ARENA_NEW(arena, Doubt);
    *kept = doubt;
    g_ptr_array_add(doubts, kept);
}

void choices_add(Choices *choices, const Node *branch, Value test, bool way)
{
    // Any number of iterations is plausible, whatever a loop tests.
    if (node_is_loop(branch))
        return;
    Choice *choice = ARENA_NEW(choices->arena, Choice);
    *choice = (Choice){branch, way, arena_list(choices->arena)};
    add_operands(choices->arena, choice->operands, test, (Operand){.clarity = PLAIN});
    for (guint i = choices->made->len - MIN(choices->made->len, LOOK_BACK); i < choices->made->len;
         i++) {
        const Choice *earlier = choices->made->pdata[i];
        Doubt doubt = {earlier->branch, branch, earlier->way, way};
        if (earlier->branch != branch && may_contradict(earlier, choice) &&
            !has_doubt(choices, &doubt))
            add_doubt(choices->arena, choices->doubts, doubt);
    }
    g_ptr_array_add(choices->made, choice);
}

bool choices_are_sure(const Choices *choices)
{
    return choices->doubts->len == 0;
}

GPtrArray *choices_doubts(const Choices *choices, Arena *arena)
{
    GPtrArray *doubts = arena_list(arena);
    FOR_EACH (const Doubt, doubt, choices->doubts)
        add_doubt(arena, doubts, *doubt);
    return doubts;
}

void choices_dispel(const Choices *choices, GPtrArray *doubts)
{
    for (guint i = doubts->len; i-- > 0;)
        if (!has_doubt(choices, doubts->pdata[i]))
            g_ptr_array_remove_index(doubts, i);
}
