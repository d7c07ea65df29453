// Works out the global and local sizes of a guessed launch. The guess has one number for the size
// of its problem. That goes to the scalar parameters that steer the kernel, or, if there are none,
// to the number of work-items.
#include "runtime/infer/recipe.h"

enum { LARGEST_SQUARE_SIDE = 40, LARGEST_ROW = 4096, LARGEST_SIDE = 300 };

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

int bounded_dimension(const Subject *subject, unsigned parameter, unsigned lane)
{
    const Parameter *declared = &subject->signature->parameters[parameter];
    int dimension = subject->hints->parameters[parameter].bounded_id;
    if (dimension < 0 || declared->kind != PARAMETER_VALUE ||
        number_is_real(parameter_lane_type(subject, parameter, lane)))
        return -1;
    return declared->element.lanes > 1 ? (int)(lane % MAX_DIMENSIONS) : dimension;
}

// The bound on this dimension's ids that the launch file or a pin sets; 0 if there is none.
static size_t fixed_bound(const Subject *subject, const Recipe *recipe, unsigned dimension,
                          bool *is_bounded)
{
    size_t bound = 0;
    for (unsigned i = 0; i < subject->signature->count; i++) {
        for (unsigned lane = 0; lane < MIN(parameter_lanes(subject, i), MAX_DIMENSIONS); lane++) {
            if (bounded_dimension(subject, i, lane) != (int)dimension)
                continue;
            *is_bounded = true;
            const Pin *pin = recipe_find_pin(recipe, i, lane);
            Number value = 0;
            if (given_number(&subject->given, subject->signature->parameters[i].name, lane,
                             &value) &&
                value >= 1 && value <= G_MAXUINT32)
                return MAX((size_t)value / (recipe->surplus + 1), 1);
            if (pin && pin->values[0] >= 1)
                bound = MAX(bound, (size_t)MIN(pin->values[0], subject->hints->dimensions > 1
                                                                   ? LARGEST_SIDE
                                                                   : LARGEST_ROW));
        }
    }
    return bound;
}

static size_t usual_items(const Subject *subject, const Recipe *recipe, unsigned d, bool is_bounded)
{
    const KernelHints *hints = subject->hints;
    const Shape *shape = &recipe->shape;
    bool is_square = recipe->scalars == SCALARS_SQUARE;
    bool sweeps_items = hints->dimensions > 0 && shape->groups[0] > 1 &&
                        subject_steering_scalars(subject) == 0 &&
                        !subject_has_steering_data(subject);
    if (is_square && d < 2 && shape->groups[0] > 1)
        return round_up(CLAMP(recipe->length, 2, LARGEST_SQUARE_SIDE),
                        shape->local[0] % shape->local[1] ? shape->local[0] * shape->local[1]
                                                          : shape->local[0]);
    size_t items = shape->local[d] * shape->groups[is_square ? 0 : d];
    if (d > 0 || !sweeps_items)
        return items;
    // What a kernel does with its groups, a few groups show.
    if (hints->uses_groups && !is_bounded)
        return CLAMP(recipe->length, items - shape->local[0], items + shape->local[0]);
    return MAX(recipe->length, 2) +
           (shape->local[0] > recipe->length ? items - shape->local[0] : 0);
}

Draft draft_new(const Subject *subject, const Recipe *recipe)
{
    Draft draft = {.subject = subject, .recipe = recipe};
    const Given *given = &subject->given;
    const Shape *shape = &recipe->shape;
    Grid *grid = &draft.grid;
    unsigned spanned = shape->local[2] > 1 ? 3 : shape->local[1] > 1 ? 2 : 1;
    grid->dimensions =
        given->dimensions ? given->dimensions : MAX(subject->hints->dimensions, spanned);
    for (unsigned d = 0; d < grid->dimensions; d++) {
        bool is_bounded = false;
        size_t bound = fixed_bound(subject, recipe, d, &is_bounded);
        size_t items = given->global[d]                               ? given->global[d]
                       : recipe->global[d] && !(bound && given->spec) ? recipe->global[d]
                       : bound                                        ? bound
                               : usual_items(subject, recipe, d, is_bounded);
        grid->local[d] = recipe->single ? 1 : shape->local[d];
        grid->global[d] = given->global[d] ? items
                          : recipe->single ? 1
                                           : round_up(items, grid->local[d] * given->grain[d]);
        // Odd lengths leave the last work-item idle, as hosts that round their sizes up do.
        bool leaves_one = recipe->length % 2 && recipe->scalars != SCALARS_SQUARE && items > 2 &&
                          items == grid->global[d] && !recipe->global[d];
        draft.extent[d] = recipe->single ? 1 : items - MIN(leaves_one + recipe->idle, items - 1);
        if (recipe->surplus && !recipe->single)
            draft.extent[d] =
                grid->global[d] * recipe->surplus + 1 + recipe->length % grid->global[d];
    }
    return draft;
}
