#include "runtime/infer/recipe.h"

#include "runtime/launch/bind.h"
#include "runtime/launch/images.h"

#include <string.h>

enum { SCRATCH_BYTES = 16 << 10, LARGEST_IMAGE_SIDE = 16384, USUAL_IMAGE_SIDE = 40 };

guint64 shape_group(const Shape *shape)
{
    return sizes_product(shape->local, MAX_DIMENSIONS);
}

guint64 shape_items(const Shape *shape)
{
    return shape_group(shape) * sizes_product(shape->groups, MAX_DIMENSIONS);
}

Recipe recipe_new(Shape shape, unsigned length, unsigned scalars, DataRule data)
{
    return (Recipe){.shape = shape,
                    .length = length,
                    .scalars = scalars,
                    .data = data,
                    .alias = NO_PARAMETER,
                    .alias_of = NO_PARAMETER};
}

const Pin *recipe_find_pin(const Recipe *recipe, unsigned parameter, unsigned lane)
{
    for (unsigned i = 0; i < recipe->pin_count; i++)
        if (recipe->pins[i].parameter == parameter && recipe->pins[i].lane == lane)
            return &recipe->pins[i];
    return NULL;
}

void recipe_pin(Recipe *recipe, Pin pin)
{
    const Pin *known = recipe_find_pin(recipe, pin.parameter, pin.lane);
    recipe->pins[known                           ? (unsigned)(known - recipe->pins)
                 : recipe->pin_count < MOST_PINS ? recipe->pin_count++
                                                 : pin.parameter % MOST_PINS] = pin;
}

static const Parameter *parameter_at(const Subject *subject, unsigned index)
{
    return &subject->signature->parameters[index];
}

bool is_given(const Subject *subject, unsigned parameter)
{
    return subject->given.spec &&
           spec_find_parameter(subject->given.spec, subject->signature, parameter);
}

bool is_steering_data(const Subject *subject, unsigned parameter)
{
    return parameter_is_buffer(parameter_at(subject, parameter)) &&
           subject->hints->parameters[parameter].steers;
}

bool is_length(const Subject *subject, unsigned parameter)
{
    const Parameter *declared = parameter_at(subject, parameter);
    const ParameterHints *hints = &subject->hints->parameters[parameter];
    return declared->kind == PARAMETER_VALUE && !number_is_real(declared->element.number) &&
           hints->steers && hints->bounded_id < 0;
}

bool subject_has_steering_data(const Subject *subject)
{
    for (unsigned i = 0; i < subject->signature->count; i++)
        if (is_steering_data(subject, i))
            return true;
    return false;
}

unsigned subject_lengths(const Subject *subject, unsigned before)
{
    unsigned count = 0;
    for (unsigned i = 0; i < before; i++)
        count += is_length(subject, i);
    return count;
}

unsigned subject_steering_scalars(const Subject *subject)
{
    return subject_lengths(subject, subject->signature->count);
}

static bool is_null(const Recipe *recipe, unsigned parameter)
{
    const Pin *pin = recipe_find_pin(recipe, parameter, 0);
    return pin && pin->kind == PIN_NULL;
}

bool recipe_owns_buffer(const Subject *subject, const Recipe *recipe, unsigned parameter)
{
    return parameter_is_buffer(parameter_at(subject, parameter)) &&
           recipe->alias != (int)parameter && !is_null(recipe, parameter) &&
           !is_given(subject, parameter);
}

// In elements.
static size_t shift_of(const Subject *subject, const Recipe *recipe, unsigned parameter)
{
    if (recipe->alias == (int)parameter)
        return recipe->alias_shift;
    if (!recipe->skew || parameter_at(subject, parameter)->element.size >= PADDING_BYTES)
        return 0;
    return (1 + parameter * (recipe->skew - 1)) % PADDING_BYTES;
}

size_t recipe_least_count(const Subject *subject, const Recipe *recipe, unsigned parameter)
{
    if (recipe->alias_of != (int)parameter)
        return shift_of(subject, recipe, parameter) + 1;
    return recipe->alias_shift * parameter_at(subject, (unsigned)recipe->alias)->element.size /
               parameter_at(subject, parameter)->element.size +
           1;
}

static char *spell_buffer(const Draft *draft, unsigned index, size_t count)
{
    const Recipe *recipe = draft->recipe;
    if (is_null(recipe, index))
        return g_strdup("null");
    size_t shift = shift_of(draft->subject, recipe, index);
    count = MAX(count, recipe_least_count(draft->subject, recipe, index));
    g_autofree char *contents =
        recipe->alias == (int)index
            ? g_strdup_printf("same(%s)",
                              parameter_at(draft->subject, (unsigned)recipe->alias_of)->name)
            : spell_contents(draft, index, count);
    return shift ? g_strdup_printf("%s + %zu", contents, shift) : g_steal_pointer(&contents);
}

static char *spell_image(const Draft *draft, unsigned index)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "image(rgba, %s", draft->subject->hints->parameters[index].channels);
    for (unsigned d = 0; d < image_dimensions(parameter_at(draft->subject, index)->image_type);
         d++) {
        size_t least = d < 2 ? MIN(draft->recipe->length, USUAL_IMAGE_SIDE) + 1 : 2;
        // Some launches have work-items past the edge, for kernels that ask an image its size.
        size_t side = draft->recipe->idle ? MAX(draft->extent[d], 1)
                                          : CLAMP(draft->grid.global[d], least, LARGEST_IMAGE_SIDE);
        g_string_append_printf(text, ", %zu", side);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static char *spell_scratch(const Draft *draft, unsigned index, size_t count)
{
    size_t sharers = 0;
    for (unsigned i = 0; i < draft->subject->signature->count; i++)
        sharers += parameter_at(draft->subject, i)->kind == PARAMETER_LOCAL;
    size_t size = parameter_at(draft->subject, index)->element.size;
    return g_strdup_printf("scratch(%zu)", count ? count : SCRATCH_BYTES / MAX(sharers, 1) / size);
}

static char *spell_argument(const Draft *draft, unsigned index, size_t count)
{
    switch (parameter_at(draft->subject, index)->kind) {
    case PARAMETER_VALUE:
        return spell_value(draft, index);
    case PARAMETER_LOCAL:
        return spell_scratch(draft, index, count);
    case PARAMETER_IMAGE:
        return spell_image(draft, index);
    case PARAMETER_SAMPLER:
        return g_strdup("sampler(clamp_to_edge, nearest)");
    default:
        return spell_buffer(draft, index, count);
    }
}

static void set_sizes(LaunchSpec *spec, const char *key, const size_t *sizes, unsigned dimensions)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned d = 0; d < dimensions; d++)
        g_string_append_printf(text, "%s%zu", d ? ", " : "", sizes[d]);
    if (!spec_find(spec, key))
        spec_set(spec, key, "%s", text->str);
}

static bool is_extreme(const Subject *subject, const Recipe *recipe)
{
    for (const Pin *pin = recipe->pins; pin < recipe->pins + recipe->pin_count; pin++)
        for (unsigned i = 0; i < pin->count; i++)
            if (is_extreme_value(parameter_lane_type(subject, pin->parameter, pin->lane),
                                 pin->values[i]))
                return true;
    return recipe->data == DATA_LIMITS || recipe->data == DATA_LARGE;
}

LaunchSpec *recipe_spec(const Subject *subject, const Recipe *recipe, const char *name,
                        const size_t *counts)
{
    Draft draft = draft_new(subject, recipe);
    LaunchSpec *spec = subject->given.spec ? spec_copy(subject->given.spec) : spec_new(name);
    g_free(spec->name);
    g_free(spec->section);
    spec->name = g_strdup(name);
    spec->section = g_strdup(name);
    spec->provenance = (Provenance){.is_inferred = true, .is_extreme = is_extreme(subject, recipe)};
    spec_set(spec, "kernel", "%s", subject->signature->kernel);
    set_sizes(spec, "global", draft.grid.global, draft.grid.dimensions);
    if (!recipe->shape.driver_picks_local)
        set_sizes(spec, "local", draft.grid.local, draft.grid.dimensions);
    for (unsigned i = 0; i < subject->signature->count; i++) {
        g_autofree char *value = is_given(subject, i) ? NULL : spell_argument(&draft, i, counts[i]);
        if (value)
            spec_set(spec, parameter_at(subject, i)->name, "%s", value);
    }
    return spec;
}
