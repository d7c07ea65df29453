// Remarks on what makes a kernel slow on a GPU: global accesses that are not coalesced, conflicts
// between banks of local memory, and float arithmetic that a literal turns into double.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/analysis/roots.h"
#include "passes/rules/rules.h"

#include <inttypes.h>

// A GPU fetches global memory in sectors, and spreads local memory over banks of one word each.
enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4 };

typedef struct {
    const Node *node;
    const char *name; // of its buffer or array
    Space space;
    int64_t size;
    Estimate across, down; // dimensions 0 and 1
} Access;

typedef struct {
    Pass *pass;
    Arena *arena;
    GPtrArray *functions, *accesses;
    GHashTable *said;
    int loops, promotions;
} Review;

static bool is_vector_move(const Node *node)
{
    BuiltinKind kind = builtin_kind(node);
    return (kind == BUILTIN_LOAD || kind == BUILTIN_STORE) && node->decl->name[0] == 'v';
}

static Estimate vector_estimate(const Node *call, int64_t size, int dimension)
{
    Estimate offset = node_estimate(call->kids[call->kid_count - 2], dimension);
    Estimate base = node_estimate(call->kids[call->kid_count - 1], dimension);
    offset.stride *= size;
    return estimate_is_shared(offset) ? base : estimate_is_shared(base) ? offset : (Estimate){0};
}

static void add_access(Review *review, const Node *node)
{
    Access access = {.node = node, .space = node->type->space, .size = node->type->size};
    const Node *pointer =
        node->kind == NODE_CALL ? builtin_argument(node->kids[node->kid_count - 1]) : NULL;
    if (pointer) {
        const Type *moved = node->kid_count > 2 ? node->kids[0]->type : node->type;
        access.space = pointer->type->element->space;
        access.size = MAX(moved->count, 1) * pointer->type->element->size;
    }
    if (access.space != SPACE_GLOBAL && access.space != SPACE_LOCAL)
        return;
    access.across = pointer ? vector_estimate(node, access.size, 0) : address_estimate(node, 0);
    access.down = pointer ? vector_estimate(node, access.size, 1) : address_estimate(node, 1);
    Roots roots = pointer ? pointer_roots(pointer) : object_roots(node);
    access.name = roots.decls->len == 1
                      ? arena_printf(review->arena, "'%s'", ((Decl *)roots.decls->pdata[0])->name)
                      : "memory";
    Access *kept = ARENA_NEW(review->arena, Access);
    *kept = access;
    g_ptr_array_add(review->accesses, kept);
}

static bool is_double(const Type *type)
{
    return type->kind == TYPE_FLOAT && type->size == 8;
}

static bool is_float(const Type *type)
{
    return type->kind == TYPE_FLOAT && type->size < 8;
}

// Whether the parent of a constant is one too: `(-0.5)` or `1.0 / 3`.
static bool is_constant_step(const Node *constant)
{
    const Node *parent = constant->parent;
    if (parent->kind != NODE_BINARY)
        return parent->kind == NODE_PAREN || parent->kind == NODE_UNARY;
    NodeKind other = node_skip_implicit(parent->kids[!constant->position])->kind;
    return other == NODE_INTEGER || other == NODE_FLOAT;
}

static void check_literal(Review *review, const Node *literal)
{
    const Node *operand = literal;
    while (is_constant_step(operand))
        operand = operand->parent;
    const Node *user = operand->parent;
    if ((user->kind != NODE_BINARY && user->kind != NODE_ASSIGN) || user->op == OP_NONE ||
        user->op > OP_NE || !is_double(operand->type) ||
        !is_float(node_skip_implicit(user->kids[!operand->position])->type))
        return;
    // Compilers narrow a comparison with a number that a float holds exactly.
    if (operator_compares(user->op) && (double)(float)literal->real == literal->real)
        return;
    review->promotions++;
    pass_advice(
        review->pass, literal->span, "double-literal",
        "this literal is a double, so float arithmetic is done in double precision, which is up to "
        "64 times slower on a GPU; give it the suffix 'f', or build with "
        "-cl-single-precision-constant");
}

static void collect(Review *review, Decl *function)
{
    FOR_EACH_NODE (node, function_body(function)) {
        review->loops += node_is_loop(node) && !loop_is_wrapper(node);
        if (node->kind == NODE_LOAD || node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT)
            add_access(review, node_skip_parens(node->kids[0]));
        else if (node->kind == NODE_FLOAT && is_double(node->type))
            check_literal(review, node);
        else if (is_vector_move(node))
            add_access(review, node);
        else if (node->kind == NODE_CALL && !node->decl->is_builtin &&
                 node->decl->span.source == review->pass->unit->main &&
                 !g_ptr_array_find(review->functions, node->decl, NULL))
            g_ptr_array_add(review->functions, node->decl);
    }
}

static bool is_member(const Access *access)
{
    return access->node->kind == NODE_MEMBER && access->across.spacing == SPACING_CONSTANT;
}

static bool is_scattered(const Access *access, Estimate estimate)
{
    int64_t stride = ABS(estimate.stride);
    if (estimate.spacing != SPACING_CONSTANT)
        return estimate.spacing != SPACING_UNKNOWN;
    return stride > access->size && (stride >= SECTOR_BYTES || is_member(access));
}

static bool is_contiguous(const Access *access, Estimate estimate)
{
    return estimate.spacing == SPACING_CONSTANT && estimate.stride &&
           !is_scattered(access, estimate);
}

static const char *describe_stride(const Review *review, Estimate across)
{
    const Node *factor = across.factor;
    if (across.spacing == SPACING_LOADED)
        return "at places that their data choose";
    if (across.spacing == SPACING_CONSTANT)
        return arena_printf(review->arena, "%" PRId64 " bytes apart", ABS(across.stride));
    if (!factor || !node_is_exact(factor))
        return "a distance apart that is known only at run time";
    return arena_printf(review->arena, "%" PRId64 " * %s bytes apart", ABS(across.stride),
                        span_text(factor->span));
}

static const char *remedy_for(const Review *review, const Access *access)
{
    if (access->across.spacing == SPACING_LOADED)
        return "sort the work so that neighbours get nearby places";
    if (is_member(access))
        return "split the struct into one array for each member";
    if (!is_contiguous(access, access->down) && !estimate_is_shared(access->down))
        return "let dimension 0 run along the index that is contiguous";
    if (estimate_is_shared(access->down))
        return "transpose the data so that neighbours take neighbouring elements, or give each row "
               "to a whole group";
    FOR_EACH (const Access, other, review->accesses) {
        if (other->space == SPACE_GLOBAL && is_contiguous(other, other->across) &&
            is_scattered(other, other->down))
            return "other accesses suit this order of dimensions, so pass tiles through local "
                   "memory";
    }
    return "swap dimensions 0 and 1, or run the program under 'clrewrite exec', which can do so";
}

// How many work-items of a warp wait for one bank, beyond what the width of the access demands.
static int64_t conflict_ways(const Access *access)
{
    int64_t stride = ABS(access->across.stride), words = stride / BANK_BYTES;
    if (access->across.spacing != SPACING_CONSTANT || !words || stride % BANK_BYTES)
        return 1;
    return MIN(words & -words, BANKS) / MAX(access->size / BANK_BYTES, 1);
}

// Returns whether it is slow. One remark stands for an array's accesses with the same cause.
static bool check_access(Review *review, const Access *access)
{
    bool is_global = access->space == SPACE_GLOBAL;
    if (is_global ? !is_scattered(access, access->across) : conflict_ways(access) < 2)
        return false;
    const char *stride = describe_stride(review, access->across);
    char *message =
        is_global
            ? arena_printf(review->arena, "not coalesced: neighbouring work-items access %s %s; %s",
                           access->name, stride, remedy_for(review, access))
            : arena_printf(review->arena,
                           "%" PRId64
                           "-way bank conflict: neighbouring work-items access %s %s; %s",
                           conflict_ways(access), access->name, stride,
                           is_member(access) ? "split the struct into one array for each member"
                                             : "pad each row by one element, or let neighbours "
                                               "take neighbouring elements");
    if (g_hash_table_add(review->said, message))
        pass_advice(review->pass, access->node->span, is_global ? "coalescing" : "bank-conflict",
                    "%s", message);
    return true;
}

void explain_speed(Pass *pass, Decl *kernel)
{
    g_autoptr(Arena) arena = arena_new();
    Review review = {pass, arena, arena_list(arena), arena_list(arena),
                     .said = arena_string_map(arena)};
    g_ptr_array_add(review.functions, kernel);
    FOR_EACH (Decl, function, review.functions)
        collect(&review, function);
    int counts[2] = {0}, slow[2] = {0}, unknown = 0;
    FOR_EACH (const Access, access, review.accesses) {
        counts[access->space == SPACE_LOCAL]++;
        slow[access->space == SPACE_LOCAL] += check_access(&review, access);
        unknown += access->across.spacing == SPACING_UNKNOWN;
    }
    pass_advice(pass, kernel->name_span, "speed",
                "looked at '%s': loops %d; global accesses %d (scattered %d); local accesses %d "
                "(in conflict %d); "
                "accesses of unknown stride %d; double literals in float code %d",
                kernel->name, review.loops, counts[0], slow[0], counts[1], slow[1], unknown,
                review.promotions);
}
