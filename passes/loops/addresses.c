#include "passes/loops/addresses.h"

#include <inttypes.h>
#include <string.h>

static void append_term(GString *text, int64_t scale, const char *factor)
{
    if (!scale)
        return;
    g_string_append(text, text->len ? (scale < 0 ? " - " : " + ") : (scale < 0 ? "-" : ""));
    if (!factor || ABS(scale) != 1)
        g_string_append_printf(text, "%" PRId64 "%s", ABS(scale), factor ? " * " : "");
    g_string_append(text, factor ? factor : "");
}

static const char *finished(Arena *arena, GString *text)
{
    return text->len ? arena_text(arena, text->str, text->len) : "0";
}

const char *spell_scaled(Arena *arena, int64_t constant, int64_t scale, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_term(text, scale < 0 ? constant : 0, NULL);
    append_term(text, scale, name);
    append_term(text, scale < 0 ? 0 : constant, NULL);
    return finished(arena, text);
}

static void bind_variables(FastPath *path, Speller *speller, const Atom *atom)
{
    FOR_EACH_NODE (node, (Node *)atom->node) {
        FOR_EACH (const Binding, binding, atom->bindings) {
            if (node->kind != NODE_VARIABLE || node->decl != binding->decl)
                continue;
            bool is_pointer = node->type->kind == TYPE_POINTER;
            if (is_pointer) // its type is no longer the user's text
                speller->spelled_out = true;
            g_hash_table_insert(
                speller->replaced, node,
                arena_printf(path->arena, "((%s)%s(%s))", type_unqualified(path->arena, node->type),
                             is_pointer ? "(size_t)" : "", spell_number(path, binding->value)));
        }
    }
}

static const char *spell_atom(FastPath *path, const Atom *atom);

// Unless it is known to fit, it is computed in a type that may wrap.
static const char *spell_product(FastPath *path, const Atom *product)
{
    GPtrArray *factors = arena_list(path->arena);
    for (int i = 0; i < product->factor_count; i++)
        g_ptr_array_add(factors, (void *)spell_atom(path, product->factors[i]));
    return arena_printf(path->arena, "((%s)%s)", product->high == INT64_MAX ? "ulong" : "long",
                        arena_join(path->arena, " * ", factors));
}

static const char *spell_atom(FastPath *path, const Atom *atom)
{
    if (atom->kind == ATOM_PRODUCT)
        return spell_product(path, atom);
    if (atom->kind == ATOM_VARIABLE)
        return atom->decl->name;
    if (atom->kind == ATOM_ADDRESS)
        return arena_printf(path->arena, "&%s", atom->decl->name);
    Speller speller = speller_new(path->pass->unit);
    bind_variables(path, &speller, atom);
    const char *text;
    if (atom->kind == ATOM_PRODUCT24) {
        const char *type = type_unqualified(path->arena, atom->type);
        const char *left = spell_operand(&speller, atom->node->kids[0]);
        // Not mul24(), whose name the user may have taken.
        text = arena_printf(path->arena, "mad24((%s)%s, (%s)%s, (%s)0)", type, left, type,
                            spell_operand(&speller, atom->node->kids[1]), type);
    } else {
        text = spell_operand(&speller, atom->node);
    }
    if (!node_is_free_number(atom->node))
        speller_absorb(&path->speller, &speller);
    return text;
}

static void append_terms(FastPath *path, GString *text, const Linear *value, const Atom *except,
                         bool is_positive)
{
    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        const Type *type = term.atom->type;
        if (term.atom == except || (term.scale > 0) != is_positive)
            continue;
        bool needs_cast =
            !text->len || ABS(term.scale) != 1 || (type->size == 8 && term.atom->high == INT64_MAX);
        const char *cast = type->kind == TYPE_POINTER ? "(long)(size_t)"
                           : needs_cast               ? "(long)"
                                                      : "";
        append_term(text, term.scale,
                    arena_printf(path->arena, "%s%s", cast, spell_atom(path, term.atom)));
    }
}

static const char *spell_sum(FastPath *path, const Linear *value, const Atom *except)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_terms(path, text, value, except, true);
    append_terms(path, text, value, except, false);
    append_term(text, value->low, NULL);
    return finished(path->arena, text);
}

const char *spell_unfoldable(FastPath *path, const char *sum)
{
    return arena_printf(path->arena, "clrw_zero() + %s", sum);
}

const char *spell_number(FastPath *path, const Linear *value)
{
    int pointers = 0;
    for (int i = 0; i < value->count; i++)
        pointers += value->terms[i].atom->type->kind == TYPE_POINTER;
    const char *sum = spell_sum(path, value, NULL);
    return pointers > 1 ? spell_unfoldable(path, sum) : sum;
}

const char *spell_address(FastPath *path, const char *pointer_type, const Linear *address)
{
    const Atom *root = address_root(address);

    const char *start = arena_printf(path->arena, "(%s)%s", pointer_type, spell_atom(path, root));
    const char *offset = spell_sum(path, address, root);
    if (g_str_equal(offset, "0"))
        return start;
    return arena_printf(path->arena, strchr(offset, ' ') ? "%s + (%s)" : "%s + %s", start, offset);
}
