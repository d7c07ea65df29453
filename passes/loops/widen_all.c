// --widen=all: every read of a global byte, but a volatile one, becomes a word load and a shift, on
// every device. It is for compilers that mishandle byte reads, and gains no speed.
#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"
#include "passes/config/assumptions.h"
#include "passes/edit/expression.h"
#include "passes/edit/fast_path.h"
#include "passes/edit/layout.h"
#include "passes/edit/placement.h"
#include "passes/pass.h"

#include <string.h>

// The lowering of one node that has text of its own.
typedef struct {
    Pass *pass;
    Arena *arena;
    Speller speller;
    GPtrArray *pointers; // of char *: declarations of the variables that hold an address
} Lowering;

static bool is_global_byte(const Type *type)
{
    return type_is_byte(type) && type->space == SPACE_GLOBAL && !type->is_volatile;
}

static bool reads_byte(const Node *node)
{
    if (node->kind == NODE_CALL)
        return builtin_kind(node) == BUILTIN_LOAD &&
               is_global_byte(builtin_argument(node->kids[1])->type->element);
    return (node->kind == NODE_LOAD || node->kind == NODE_INCREMENT ||
            (node->kind == NODE_ASSIGN && node->op != OP_NONE)) &&
           is_global_byte(node->kids[0]->type);
}

static const char *byte_name(const Type *type)
{
    return type->is_signed ? "char" : "uchar";
}

static const char *spell_read(const Lowering *lowering, const Type *type, const char *object)
{
    return arena_printf(lowering->arena, "((%s)clrw_byte(&%s))", byte_name(type), object);
}

// A variable for an address that has side effects and is needed twice; or NULL.
static const char *new_pointer(Lowering *lowering, const Node *read, const Type *type)
{
    if (!function_body(node_function(read))->starts_in_text)
        return NULL;
    const char *name = edits_fresh_name(lowering->pass->edits, "byte_at");
    g_ptr_array_add(lowering->pointers,
                    arena_printf(lowering->arena, " __global %s%s *%s;",
                                 read->kind == NODE_CALL ? "const " : "", byte_name(type), name));
    return name;
}

static const char *spell_lanes(Lowering *lowering, const Node *call, const char *first)
{
    Arena *arena = lowering->arena;
    GPtrArray *lanes = arena_list(arena);
    for (int lane = 0; lane < call->type->count; lane++)
        g_ptr_array_add(lanes, (void *)spell_read(lowering, call->type->element,
                                                  arena_printf(arena, "%s[%d]", first, lane)));
    return arena_printf(arena, "((%s%d)(%s))", byte_name(call->type->element),
                        (int)call->type->count, arena_join(arena, ", ", lanes));
}

static const char *spell_vector_read(Lowering *lowering, const Node *call)
{
    Arena *arena = lowering->arena;
    const char *offset = spell_operand(&lowering->speller, call->kids[0]);
    const char *first = arena_printf(arena, "(%s + (size_t)%s * %d)",
                                     spell_operand(&lowering->speller, call->kids[1]), offset,
                                     (int)call->type->count);
    if (node_is_pure(call))
        return spell_lanes(lowering, call, first);
    const char *pointer = new_pointer(lowering, call, call->type->element);
    return pointer ? arena_printf(arena, "(%s = %s, %s)", pointer, first,
                                  spell_lanes(lowering, call, pointer))
                   : NULL;
}

static const char *spell_update(Lowering *lowering, const Node *node, const char *target)
{
    Arena *arena = lowering->arena;
    const Type *type = node->kids[0]->type;
    const char *operand =
        node->kind == NODE_ASSIGN ? spell_operand(&lowering->speller, node->kids[1]) : "1";
    const char *update =
        arena_printf(arena, "(%s = %s %s %s)", target, spell_read(lowering, type, target),
                     operator_text(node->op), operand);
    if (!node->is_postfix)
        return update;
    return arena_printf(arena, "((%s)(%s %s 1))", byte_name(type), update,
                        node->op == OP_ADD ? "-" : "+");
}

// Why no text can stand for this read, or NULL.
static const char *read_obstacle(const Node *node)
{
    const Node *object = node->kids[0];
    if (node->kind != NODE_CALL && node_skip_parens(object)->kind == NODE_LANES)
        return "it is a vector's lane, which has no address";
    if (node->kind == NODE_ASSIGN && node_effects(node->kids[1]).writes)
        return "its operand stores to memory, so the read and the store cannot be parted";
    return roots_may_be_own(node->kind == NODE_CALL ? pointer_roots(builtin_argument(node->kids[1]))
                                                    : object_roots(object),
                            SPACE_GLOBAL)
               ? "it may be in one of the program's own arrays, which have no padding"
               : NULL;
}

// The text for a node that reads a byte, or NULL.
static const char *spell_lowered(Lowering *lowering, const Node *node)
{
    Arena *arena = lowering->arena;
    if (node->kind == NODE_CALL)
        return spell_vector_read(lowering, node);
    const Node *object = node->kids[0];
    const char *target = spell_operand(&lowering->speller, object);
    if (node->kind == NODE_LOAD)
        return spell_read(lowering, object->type, target);
    if (node_is_pure(object))
        return spell_update(lowering, node, target);
    const char *pointer = new_pointer(lowering, node, object->type);
    return pointer ? arena_printf(arena, "(%s = &%s, %s)", pointer, target,
                                  spell_update(lowering, node, arena_printf(arena, "*%s", pointer)))
                   : NULL;
}

// Inner reads first, so that the outer ones are spelled with them.
static bool lower_reads(Lowering *lowering, Node *node)
{
    bool changed = false;
    FOR_EACH_KID (kid, node)
        changed |= lower_reads(lowering, kid);
    if (!reads_byte(node))
        return changed;
    const char *obstacle = read_obstacle(node);
    const char *text = obstacle ? NULL : spell_lowered(lowering, node);
    if (text)
        g_hash_table_insert(lowering->speller.replaced, node, (void *)text);
    else
        pass_remark(lowering->pass, PASS_WIDEN_LOADS, node->span, "read left alone: %s",
                    obstacle ? obstacle
                             : "its address has side effects, and a macro opens its function");
    return changed || text;
}

// A choice between two texts is a value, so an object is edited along with its user.
static bool is_edited_whole(const Node *node)
{
    if (reads_byte(node))
        return true;
    FOR_EACH_KID (kid, node) {
        if (node_is_object(kid) && is_edited_whole(kid))
            return true;
        if (kid->kind == NODE_DEFINE || node_is_exact(kid))
            continue;
        FOR_EACH_NODE (inner, kid) {
            if (reads_byte(inner))
                return true;
        }
    }
    return false;
}

// Returns why not, or NULL. Only a function's body or a declarator can be inexact here.
static const char *lower(Pass *pass, Node *node)
{
    if (!node->parent || node->kind == NODE_DEFINE || node->span.source != pass->unit->main ||
        span_has_directive(node->span) || pass_protected(pass, node->span))
        return "it is protected, or shares a macro or a conditional with other code";
    Arena *arena = pass->unit->arena;
    Assumptions *assumptions = assumptions_new(pass->unit, node->span.begin);
    assume_code(assumptions, node);
    const char *obstacle = assumptions_guard(assumptions).obstacle;
    Lowering lowering = {pass, arena, speller_new(pass->unit), arena_list(arena)};
    if (obstacle || !lower_reads(&lowering, node))
        return obstacle;
    const char *text = spell(&lowering.speller, node);
    if (!lowering.speller.spelled_out)
        assume_no_numbers(assumptions);
    text = lowering.speller.stuck ? NULL
                                  : guarded_text(pass, node, assumptions_guard(assumptions), text);
    if (!text)
        return "it is in a macro whose expansion cannot be spelled out";
    const Token *before = source_code_before(node->span.source, node->span.begin);
    bool touches_word = before->kind == TOKEN_WORD && before->end == node->span.begin;
    edits_replace(pass->edits, node->span,
                  arena_printf(arena, "%s%s", touches_word ? " " : "", text));
    const Node *body = function_body(node_function(node));
    const char *gap = block_start(body) == body->span.begin + 1 ? "" : "\n";
    FOR_EACH (const char, pointer, lowering.pointers)
        edits_insert(pass->edits, block_start(body), arena_printf(arena, "%s%s", gap, pointer));
    pass_remark(pass, PASS_WIDEN_LOADS, node->span, "read lowered to a word load");
    return NULL;
}

// Edits the smallest nodes with text of their own that hold the reads.
static void lower_within(Pass *pass, Node *node)
{
    if (!is_edited_whole(node)) {
        FOR_EACH_KID (kid, node)
            lower_within(pass, kid);
        return;
    }
    const char *obstacle = lower(pass, node);
    if (obstacle)
        pass_remark(pass, PASS_WIDEN_LOADS, node->span, "read left alone: %s", obstacle);
}

void widen_all(Pass *pass)
{
    FOR_EACH (Decl, function, pass->unit->functions) {
        // The reads that remain in a lowered function are for other configurations.
        const char *text = span_text(function->span);
        if (!g_regex_match_simple("clrw[0-9]*_byte\\(", text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            lower_within(pass, function_body(function));
    }
}
