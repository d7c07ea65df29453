// A launch large enough to time, for a kernel that the model cannot run. Its buffers are measured
// on a few small grids, and their sizes are extrapolated.
#include "runtime/infer/inference.h"

#include <math.h>

enum { SPEED_LENGTH = 256, SPEED_BYTES = 64 << 20, SPEED_ITEMS = 1 << 22 };

// A footprint is usually a polynomial in the scale, of no higher degree than the grid has
// dimensions, so Newton's formula extends it exactly. `measured` holds the counts at scale 1, 2 and
// so on. Sizes that follow the data grow unevenly, and get a margin. Returns the bytes in all.
static double extrapolate(const Subject *subject, const GPtrArray *measured, unsigned scale,
                          size_t *counts)
{
    double bytes = 0;
    for (unsigned i = 0; i < subject->signature->count; i++) {
        double steps[MAX_DIMENSIONS + 1];
        for (unsigned s = 0; s < measured->len; s++)
            steps[s] = (double)((const size_t *)measured->pdata[s])[i];
        double count = 0;
        double binomial = 1;
        for (unsigned order = 0; order < measured->len; order++) {
            count += fmax(steps[0], 0) * binomial;
            binomial *= (double)(scale - 1 - order) / (order + 1);
            for (unsigned s = 0; s + order + 1 < measured->len; s++)
                steps[s] = steps[s + 1] - steps[s];
        }
        counts[i] = (size_t)ceil(count * (subject_has_steering_data(subject) ? 2 : 1));
        bytes += (double)counts[i] * (double)subject->signature->parameters[i].element.size;
    }
    return bytes;
}

static void set_scale(Recipe *recipe, unsigned dimensions, unsigned scale)
{
    const Shape *shape = &recipe->shape;
    for (unsigned d = 0; d < dimensions; d++)
        recipe->global[d] =
            shape->local[d] * shape->groups[recipe->scalars == SCALARS_SQUARE ? 0 : d] * scale;
}

static LaunchSpec *scale_up(Inference *inference, Recipe recipe, const char *name)
{
    const Subject *subject = subject_of(inference);
    unsigned dimensions = subject->hints->dimensions;
    g_autoptr(GPtrArray) measured = g_ptr_array_new_with_free_func(g_free);
    for (unsigned scale = 1; scale <= dimensions + 1; scale++) {
        set_scale(&recipe, dimensions, scale);
        if (!measure(inference, &recipe, name))
            return NULL;
        g_ptr_array_add(measured, g_memdup2(inference->counts,
                                            (subject->signature->count + 1) * sizeof(size_t)));
    }
    unsigned scale = MAX_DIMENSIONS + 1;
    while ((double)shape_items(&recipe.shape) * pow(2 * scale, dimensions) <= SPEED_ITEMS &&
           extrapolate(subject, measured, 2 * scale, inference->counts) <= SPEED_BYTES)
        scale *= 2;
    extrapolate(subject, measured, scale, inference->counts);
    set_scale(&recipe, dimensions, scale);
    recipe.shape.driver_picks_local = !subject->hints->uses_groups;
    return recipe_spec(subject, &recipe, name, inference->counts);
}

LaunchSpec *size_by_runs(Inference *inference, const char *name)
{
    // In two dimensions, a row's length must grow with the grid.
    Recipe recipe = base_at(inference, inference->bases->len - 1, SPEED_LENGTH);
    if (subject_of(inference)->hints->dimensions > 1)
        recipe.scalars = SCALARS_SQUARE;
    LaunchSpec *spec = scale_up(inference, recipe, name);
    return spec ? spec : scale_up(inference, g_array_index(inference->bases, Recipe, 0), name);
}
