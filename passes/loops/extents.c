#include "passes/loops/extents.h"

const Atom *atom_counter(const Atom *atom)
{
    atom = atom->kind == ATOM_QUOTIENT ? atom->factors[0] : atom;
    return atom->kind == ATOM_COUNTER ? atom : NULL;
}

// What moves the value by an amount that is known only at run time, or that often; or NULL.
static const Atom *find_sweeper(const Linear *value)
{
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        if (atom->kind == ATOM_RESIDUE)
            return atom;
        for (int j = 0; atom->kind == ATOM_PRODUCT && j < atom->factor_count; j++)
            if (atom->factors[j]->kind == ATOM_COUNTER && !atom->factors[j]->decl)
                return atom->factors[j];
    }
    return NULL;
}

Extent linear_extent(const AccessPlan *plan, const Linear *value)
{
    Arena *arena = plan->arena;
    const Atom *outer = plan->trace->counter, *sweeper = find_sweeper(value);
    Extent extent = {.width = value->high - value->low + 1};
    value = linear_offset(arena, linear_bare(arena, value), 0, value->low - value->high);
    if (sweeper) {
        extent.pitch = linear_slope(arena, value, sweeper);
        if (sweeper != outer)
            extent.times =
                sweeper->bound ? sweeper->bound : linear_constant(arena, sweeper->high + 1);
        value = linear_substitute(arena, value, sweeper, linear_constant(arena, 0));
        if (!value || !value_is_steady(extent.pitch))
            return (Extent){0};
    }
    const Linear *low = value;
    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        const Atom *counter = atom_counter(term.atom);
        if (!counter)
            continue;
        low = linear_add(arena, low, linear_atom(arena, term.atom), -term.scale);
        if (outer && counter->node == outer->node) {
            *(term.scale > 0 ? &extent.rise : &extent.fall) += ABS(term.scale);
        } else {
            int64_t reach = term.scale * term.atom->high;
            low = linear_offset(arena, low, MIN(reach, 0), MIN(reach, 0));
            extent.width += ABS(reach);
        }
    }
    extent.low = value_is_steady(low) ? low : NULL;
    return extent;
}

const Atom *address_root(const Linear *address)
{
    const Atom *root = NULL;
    for (int i = 0; address && i < address->count; i++) {
        if (address->terms[i].atom->type->kind != TYPE_POINTER)
            continue;
        if (root || address->terms[i].scale != 1)
            return NULL;
        root = address->terms[i].atom;
    }
    return root;
}
