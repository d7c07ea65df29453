// widen-copies: a large copy of bytes or shorts moves 16-byte elements.
//
// A GPU moves one element per work-item and step, whatever its size. The helper tests the two
// pointers at run time, and copies a head, a body and a tail on one event, so that exactly the same
// bytes move. The kernel's own __local arrays are aligned, so that the test can pass.
#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/estimates.h"
#include "passes/analysis/roots.h"
#include "passes/async/patch.h"
#include "passes/async/variants.h"
#include "passes/edit/expression.h"
#include "passes/edit/fast_path.h"

#include <string.h>

enum {
    WIDE = 16,
    NARROW = 2,      // larger elements are widened only on request
    LARGE_COPY = 256 // bytes
};

static const Node *local_side(const Copy *copy)
{
    return copy->to_local ? copy->destination : copy->source;
}

static bool is_large(const Copy *copy)
{
    int64_t count;
    if (node_likely_value(copy->count, &count))
        return count * copy->destination->type->element->size >= LARGE_COPY;
    Roots roots = pointer_roots(local_side(copy));
    bool may_be = roots.is_unknown;
    FOR_EACH (const Decl, root, roots.decls)
        may_be |= root->type->kind == TYPE_POINTER || root->type->size >= LARGE_COPY;
    return may_be;
}

static void align_array(Pass *pass, const Decl *array, GHashTable *aligned)
{
    Span name = array->name_span;
    if (!array->definition || array->type->kind != TYPE_ARRAY || array->type->align >= WIDE ||
        name.source != pass->unit->main || source_invocation_at(name.source, name.begin) ||
        span_has_directive(array->definition->parent->span) || pass_protected(pass, name) ||
        !g_hash_table_add(aligned, (void *)array))
        return;
    Span tail = variable_declarator_tail(array);
    if (!strstr(span_text(tail), "_ALIGNED") && !strstr(span_text(tail), "aligned"))
        edits_insert(pass->edits, tail.end, " CLRW_ALIGNED");
}

static const char *widened_text(Pass *pass, const Node *statement, const Copy *copy)
{
    Speller speller = speller_new(pass->unit);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    FOR_EACH_KID (argument, copy->call)
        g_ptr_array_add(arguments, (void *)spell(&speller, argument));
    Arena *arena = pass->unit->arena;
    g_hash_table_insert(speller.replaced, copy->call,
                        arena_printf(arena, "CLRW_COPY(%s, %s)",
                                     copy->to_local ? "clrw_copy_in" : "clrw_copy_out",
                                     arena_join(arena, ", ", arguments)));
    const char *text = spell(&speller, statement);
    return speller.stuck || (speller.spelled_out && !spelling_is_faithful(statement->span, text))
               ? NULL
               : text;
}

static unsigned count_copies(const Node *statement)
{
    unsigned count = 0;
    Copy copy;
    FOR_EACH_NODE (each, (Node *)statement)
        count += copy_parse(each, &copy);
    return count;
}

static const char *widen(Pass *pass, const Copy *copy, GHashTable *aligned)
{
    static const char *const candidates[] = {"16", NULL};
    const Node *statement = node_statement(copy->call);
    while (!node_is_exact(statement) && statement->parent)
        statement = node_statement(statement->parent);
    if (copy->shape != COPY_PLAIN)
        return "its elements are not all neighbours";
    if (copy_retypes_destination(copy))
        return "its destination is converted to another type; a cast would allow it";
    if (!statement->parent || count_copies(statement) > 1 ||
        (statement->kind != NODE_EXPRESSION && statement->kind != NODE_DECLARATION &&
         statement->kind != NODE_RETURN && node_is_exact(copy->call)))
        return "it is part of a larger statement";
    const char *obstacle = span_has_preprocessing(statement->span)
                               ? "it holds a directive"
                               : fast_path_obstacle(pass, statement, statement);
    if (obstacle || span_has_changing_code(statement->span))
        return obstacle ? obstacle : "a macro that may change writes it";
    // The helper takes the element's size from the code, so only the direction is assumed.
    Assumptions *assumptions = assumptions_new(pass->unit, statement->span.begin);
    assume_code(assumptions, copy->destination);
    assume_no_numbers(assumptions);
    Guard guard = assumptions_guard(assumptions);
    const char *text = widened_text(pass, statement, copy);
    if (guard.obstacle || !text)
        return text ? guard.obstacle : "the macro that writes it cannot be spelled out";

    bool is_narrow = copy->destination->type->element->size <= NARROW;
    const Site *site = pass_site(pass, PASS_WIDEN_COPIES, copy->call, candidates,
                                 is_narrow && is_large(copy) ? candidates[0] : "off");
    if (site_is_off(site))
        return !is_narrow       ? "its elements are words already"
               : is_large(copy) ? "it is switched off"
                                : "it is small";

    g_ptr_array_set_size(guard.tests, 0);
    obstacle = fast_path_add(
        pass, (Guarded){statement, .guard = guard, .code = text, .site = site,
                        .comment = "Moves 16 bytes at a time where both pointers allow it."});
    if (obstacle)
        return obstacle;
    FOR_EACH (const Decl, array, pointer_roots(local_side(copy)).decls)
        align_array(pass, array, aligned);
    return NULL;
}

void widen_copies(Pass *pass)
{
    g_autoptr(GHashTable) aligned = g_hash_table_new(NULL, NULL);
    FOR_EACH (Decl, function, unit_async_functions(pass->unit)) {
        FOR_EACH_NODE (each, function_body(function)) {
            Copy copy;
            if (!copy_parse(each, &copy) || copy.shape >= COPY_2D ||
                copy.destination->type->element->size >= WIDE || statement_is_fallback(each))
                continue;
            const char *obstacle = widen(pass, &copy, aligned);
            pass_remark(pass, PASS_WIDEN_COPIES, each->span, "%s%s",
                        obstacle ? "not widened: "
                                 : "widened: it moves 16 bytes at a time where it can",
                        obstacle ? obstacle : "");
        }
    }
}
