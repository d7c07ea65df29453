// --widen=all: every read of a global byte, but a volatile one, becomes a word load and a shift, on
// every device. It is for compilers that mishandle byte reads, and gains no speed.
#include "passes/analysis/assumptions.h"
#include "passes/analysis/effects.h"
#include "passes/edit/expression.h"
#include "passes/edit/layout.h"
#include "passes/pass.h"

#include <string.h>

static bool is_global_byte(const Type *type)
{
    return type_is_byte(type) && type->space == SPACE_GLOBAL && !type->is_volatile;
}

static bool reads_byte(const Node *node)
{
    if (node->kind == NODE_CALL)
        return builtin_kind(node) == BUILTIN_LOAD && is_global_byte(node->kids[1]->type->element);
    return (node->kind == NODE_LOAD || node->kind == NODE_INCREMENT ||
            (node->kind == NODE_ASSIGN && node->op != OP_NONE)) &&
           is_global_byte(node->kids[0]->type);
}

static const char *spell_read(Speller *speller, const Type *type, const char *address)
{
    return arena_printf(speller->unit->arena, "((%s)clrw_byte(%s))",
                        type->is_signed ? "char" : "uchar", address);
}

static const char *spell_vector_read(Speller *speller, const Node *call)
{
    Arena *arena = speller->unit->arena;
    const char *offset = spell_operand(speller, call->kids[0]),
               *pointer = spell_operand(speller, call->kids[1]);
    GPtrArray *lanes = arena_list(arena);
    for (int lane = 0; lane < call->type->count; lane++)
        g_ptr_array_add(lanes,
                        (void *)spell_read(speller, call->type->element,
                                           arena_printf(arena, "%s + (size_t)%s * %d + %d", pointer,
                                                        offset, (int)call->type->count, lane)));
    return arena_printf(arena, "((%s%d)(%s))", call->type->element->is_signed ? "char" : "uchar",
                        (int)call->type->count, arena_join(arena, ", ", lanes));
}

// The text for a node that reads a byte, or NULL if its operands would have to be run twice.
static const char *spell_lowered(Speller *speller, const Node *node)
{
    Arena *arena = speller->unit->arena;
    if (node->kind == NODE_CALL)
        return node_is_pure(node) ? spell_vector_read(speller, node) : NULL;
    const Node *object = node->kids[0];
    const char *target = spell_operand(speller, object);
    const Node *bare = node_skip_parens(object);
    if (bare->kind == NODE_LANES) // has no address; the compiler loads the whole vector
        return NULL;
    const char *read = spell_read(speller, object->type, arena_printf(arena, "&%s", target));
    if (node->kind == NODE_LOAD)
        return read;
    if (!node_is_pure(object))
        return NULL;
    const char *operand = node->kind == NODE_ASSIGN ? spell_operand(speller, node->kids[1]) : "1";
    const char *update =
        arena_printf(arena, "(%s = %s %s %s)", target, read, operator_text(node->op), operand);
    if (!node->is_postfix)
        return update;
    return arena_printf(arena, "((%s)(%s %s 1))", object->type->is_signed ? "char" : "uchar",
                        update, node->op == OP_ADD ? "-" : "+");
}

// Inner reads first, so that the outer ones are spelled with them.
static bool lower_reads(Pass *pass, Speller *speller, Node *node)
{
    bool changed = false;
    FOR_EACH_KID (kid, node)
        changed |= lower_reads(pass, speller, kid);
    const char *text = reads_byte(node) ? spell_lowered(speller, node) : NULL;
    if (text)
        g_hash_table_insert(speller->replaced, node, (void *)text);
    else if (reads_byte(node))
        pass_remark(pass, PASS_WIDEN_LOADS, node->span,
                    "read left alone: it is a vector's lane, or its address has side effects and "
                    "is used twice");
    return changed || text;
}

// Whether the copy could mean anything else than the text, with other macros.
static const char *guarded(Pass *pass, const Node *node, const Speller *speller, const char *text,
                           const char **obstacle)
{
    Arena *arena = pass->unit->arena;
    Assumptions *assumptions = assumptions_new(pass->unit, node->span.begin);
    assume_code(assumptions, node);
    Guard guard = assumptions_guard(assumptions);
    *obstacle = guard.obstacle;
    if (speller->stuck || (speller->spelled_out && guard.types_may_vary))
        *obstacle = "it is in a macro whose expansion cannot be spelled out";
    if (*obstacle)
        return NULL;
    Speller plain = speller_new(pass->unit);
    const char *original = spell(&plain, node);
    if (guard.tests->len) {
        pass->helpers |= HELPER_BIT(HELPER_MACRO_TESTS);
        const char *tests = arena_join(arena, " && ", guard.tests);
        text = node_is_statement(node)
                   ? arena_printf(arena, "if (%s) { %s } else { %s }", tests, text, original)
                   : arena_printf(arena, "(%s ? (%s) : (%s))", tests, text, original);
    }
    return guard.condition ? arena_printf(arena, "\n#if %s\n%s\n#else\n%s\n#endif\n",
                                          guard.condition, text, original)
                           : text;
}

static bool is_edited_whole(const Node *node)
{
    if (reads_byte(node))
        return true;
    FOR_EACH_KID (kid, node) {
        if (kid->kind == NODE_DEFINE || node_is_exact(kid))
            continue;
        FOR_EACH_NODE (inner, kid) {
            if (reads_byte(inner))
                return true;
        }
    }
    return false;
}

// Edits the smallest nodes with text of their own that hold the reads.
static void lower_within(Pass *pass, Node *node)
{
    if (!is_edited_whole(node)) {
        FOR_EACH_KID (kid, node)
            lower_within(pass, kid);
        return;
    }
    Speller speller = speller_new(pass->unit);
    if (!lower_reads(pass, &speller, node))
        return;
    const char *obstacle = "it is protected, or shares a macro or a conditional with other code";
    const char *text = NULL;
    if (node->parent && node->kind != NODE_DEFINE && node->span.source == pass->unit->main &&
        node_is_exact(node) && !span_has_directive(node->span) && !pass_protected(pass, node->span))
        text = guarded(pass, node, &speller, spell(&speller, node), &obstacle);
    if (!text) {
        pass_remark(pass, PASS_WIDEN_LOADS, node->span, "read left alone: %s", obstacle);
        return;
    }
    edits_replace(pass->edits, node->span, text);
    pass->helpers |= HELPER_BIT(HELPER_BYTE);
    pass_remark(pass, PASS_WIDEN_LOADS, node->span, "read lowered to a word load");
}

void widen_all(Pass *pass)
{
    if (!pass->request->widen_all)
        return;
    FOR_EACH (Decl, function, pass->unit->functions) {
        // The reads that remain in a lowered function are for other configurations.
        Span span = function->span;
        if (!g_strstr_len(span.source->text + span.begin, span.end - span.begin, "clrw_byte("))
            lower_within(pass, function_body(function));
    }
}
