#include "runtime/infer/recipe.h"

#include "runtime/launch/fill.h"
#include "runtime/launch/images.h"

#include <math.h>
#include <string.h>

enum { SCRATCH_BYTES = 16 << 10, LARGEST_IMAGE_SIDE = 4096, LARGEST_SQUARE_SIDE = 40 };

// A recipe as it is being spelled out.
typedef struct {
    const Subject *subject;
    const Recipe *recipe;
    Grid grid;
    size_t extent[MAX_DIMENSIONS]; // the work-items that a bound on the global id lets through
} Dish;

guint64 shape_items(const Shape *shape)
{
    return sizes_product(shape->local, MAX_DIMENSIONS) *
           sizes_product(shape->groups, MAX_DIMENSIONS);
}

Recipe recipe_new(Shape shape, unsigned length, unsigned scalars, DataRule data)
{
    return (Recipe){.shape = shape,
                    .length = length,
                    .scalars = scalars,
                    .data = data,
                    .pinned = NO_PARAMETER,
                    .alias = NO_PARAMETER,
                    .alias_of = NO_PARAMETER};
}

static const Parameter *parameter_at(const Subject *subject, unsigned index)
{
    return &subject->signature->parameters[index];
}

static bool is_steering_data(const Subject *subject, unsigned index)
{
    const Parameter *parameter = parameter_at(subject, index);
    return parameter_is_buffer(parameter) && subject->facts->parameters[index].steers;
}

static bool is_length(const Subject *subject, unsigned index)
{
    const Parameter *parameter = parameter_at(subject, index);
    const ParameterFacts *facts = &subject->facts->parameters[index];
    return parameter->kind == PARAMETER_VALUE && !number_is_real(parameter->element.number) &&
           facts->steers && facts->bounded_id < 0;
}

bool subject_has_steering_data(const Subject *subject)
{
    for (unsigned i = 0; i < subject->signature->count; i++)
        if (is_steering_data(subject, i))
            return true;
    return false;
}

static unsigned lengths_before(const Subject *subject, unsigned end)
{
    unsigned count = 0;
    for (unsigned i = 0; i < end; i++)
        count += is_length(subject, i);
    return count;
}

unsigned subject_steering_scalars(const Subject *subject)
{
    return lengths_before(subject, subject->signature->count);
}

bool recipe_owns_buffer(const Subject *subject, const Recipe *recipe, unsigned parameter)
{
    return parameter_is_buffer(parameter_at(subject, parameter)) && recipe->alias != (int)parameter;
}

size_t recipe_shift(const Subject *subject, const Recipe *recipe, unsigned parameter)
{
    if (recipe->alias == (int)parameter)
        return recipe->alias_shift;
    if (!recipe->skew || parameter_at(subject, parameter)->element.size >= PADDING_BYTES)
        return 0;
    return (1 + parameter * (recipe->skew - 1)) % PADDING_BYTES;
}

static size_t round_up(size_t size, size_t step)
{
    return (size + step - 1) / step * step;
}

static bool bounds_its_ids(const KernelFacts *facts)
{
    for (unsigned i = 0; i < facts->count; i++)
        if (facts->parameters[i].bounded_id >= 0)
            return true;
    return false;
}

// The length goes to the scalars. It goes to the number of work-items where no scalar takes it.
static void lay_out_grid(Dish *dish)
{
    const Recipe *recipe = dish->recipe;
    const KernelFacts *facts = dish->subject->facts;
    const Shape *shape = &recipe->shape;
    Grid *grid = &dish->grid;
    grid->dimensions = MAX(facts->dimensions, shape->local[2] > 1   ? 3U
                                              : shape->local[1] > 1 ? 2U
                                                                    : 1U);
    bool sweeps_items = facts->dimensions > 0 && shape->groups[0] > 1 && !recipe->scale &&
                        subject_steering_scalars(dish->subject) == 0 &&
                        !subject_has_steering_data(dish->subject);
    // What a kernel does with its groups, a few groups show.
    size_t most_items =
        facts->uses_groups && !bounds_its_ids(facts) ? 3 * shape->local[0] : G_MAXSIZE;
    bool is_square = recipe->scalars == SCALARS_SQUARE;
    for (unsigned d = 0; d < grid->dimensions; d++) {
        grid->local[d] = recipe->single ? 1 : shape->local[d];
        size_t items = shape->local[d] * shape->groups[is_square ? 0 : d];
        if (recipe->scale)
            items *= recipe->scale;
        else if (is_square && d < 2 && shape->groups[0] > 1)
            items = round_up(CLAMP(recipe->length, 2, LARGEST_SQUARE_SIDE),
                             shape->local[0] % shape->local[1] ? shape->local[0] * shape->local[1]
                                                               : shape->local[0]);
        else if (d == 0 && sweeps_items)
            items = CLAMP(recipe->length, 2, most_items);
        grid->global[d] = recipe->single ? 1 : round_up(items, grid->local[d]);
        // Odd lengths leave the last work-item idle, as hosts that round their sizes up do.
        bool leaves_one = recipe->length % 2 && !is_square && items > 2 && items == grid->global[d];
        dish->extent[d] = recipe->single ? 1 : items - leaves_one;
    }
}

static bool is_named(const Parameter *parameter, const char *pattern)
{
    return g_regex_match_simple(pattern, parameter->name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gint64 length_value(const Dish *dish, unsigned index, unsigned lane)
{
    const Recipe *recipe = dish->recipe;
    const Parameter *parameter = parameter_at(dish->subject, index);
    gint64 length = recipe->length;
    gint64 width = (gint64)dish->grid.global[0];
    gint64 rank = lengths_before(dish->subject, index) + lane;
    gint64 last = (gint64)subject_steering_scalars(dish->subject) - 1;
    if (recipe->scalars < SCALARS_DRAWN && last > 0 && is_named(parameter, "off(s|$|_)"))
        return parameter->element.size > 1 ? length % 2 * PADDING_BYTES : 0;
    // A row's pitch may be in bytes, so it must allow for, and be aligned to, a large element.
    if (recipe->scalars < SCALARS_DRAWN && last > 0 && is_named(parameter, "pitch|.step|.stride"))
        return MAX(length, width) * PADDING_BYTES;
    gint64 pool[] = {0, 1, 2, 4, length, 2 * length, width, (gint64)dish->grid.local[0]};
    switch (recipe->scalars) {
    case SCALARS_EQUAL:
        return length;
    case SCALARS_SQUARE:
        return width;
    case SCALARS_RISING:
        return length + 2 * rank;
    case SCALARS_FALLING:
        return length + 2 * MAX(last - rank, 0);
    case SCALARS_FIRST:
        return rank == 0 ? length : 1;
    case SCALARS_LAST:
        return rank >= last ? length : 1;
    default:
        return pool[random_at(recipe->scalars, (guint64)rank) % G_N_ELEMENTS(pool)];
    }
}

// `lane` counts through a vector or a struct.
static Number scalar_value(const Dish *dish, unsigned index, NumberType type, unsigned lane)
{
    const Recipe *recipe = dish->recipe;
    const ParameterFacts *facts = &dish->subject->facts->parameters[index];
    guint64 draw = random_at(recipe->length + recipe->data, index * 16 + lane);
    if (recipe->pinned == (int)index)
        return (Number)recipe->pin;
    if (number_is_real(type))
        return recipe->data == DATA_LARGE && !facts->steers ? -37.125L * (Number)(1 + draw % 8)
                                                            : 0.25L * (Number)(1 + draw % 8);
    if (facts->bounded_id >= 0) {
        bool is_vector = parameter_at(dish->subject, index)->element.lanes > 1;
        return (Number)MAX(
            dish->extent[is_vector ? lane % MAX_DIMENSIONS : (unsigned)facts->bounded_id], 1);
    }
    if (facts->steers)
        return (Number)length_value(dish, index, lane);
    if (recipe->data == DATA_LARGE)
        return number_load(type, &draw);
    return recipe->length < 2 ? recipe->length : (Number)(1 + draw % 100);
}

static void append_lanes(GString *text, const Dish *dish, unsigned index, ElementType type,
                         unsigned *lane)
{
    for (unsigned i = 0; i < type.lanes; i++) {
        Number value = scalar_value(dish, index, type.number, (*lane)++);
        if (!number_is_real(type.number))
            value = fminl(fmaxl(value, number_minimum(type.number)), number_maximum(type.number));
        g_autofree char *number = number_format(type.number, value);
        g_string_append_printf(text, "%s%s", i ? ", " : "", number);
    }
}

static char *spell_value(const Dish *dish, unsigned index)
{
    ElementType type = parameter_at(dish->subject, index)->element;
    char **fields = dish->subject->facts->parameters[index].fields;
    if (type.is_struct && !fields)
        return g_strdup("random(1, 1, 4)");
    GString *text = g_string_new(type.is_struct ? "fields(" : "");
    unsigned lane = 0;
    if (!type.is_struct)
        append_lanes(text, dish, index, type, &lane);
    for (char **field = fields; type.is_struct && *field; field++) {
        ElementType field_type = {0};
        element_from_name(*field, &field_type);
        g_string_append_printf(text, "%s(", *field);
        append_lanes(text, dish, index, field_type, &lane);
        g_string_append(text, field[1] ? "), " : "))");
    }
    return g_string_free(text, FALSE);
}

static char *spell_range(NumberType type, size_t count, Number low, Number high)
{
    if (!number_is_real(type)) {
        low = fminl(fmaxl(low, number_minimum(type)), number_maximum(type));
        high = fmaxl(fminl(high, number_maximum(type)), low);
    }
    return g_strdup_printf("random(%zu, %.0Lf, %.0Lf)", count, low, high);
}

// Outputs start as non-zero data too, so that a store that is lost shows.
static char *spell_contents(const Dish *dish, unsigned index, size_t count)
{
    const Recipe *recipe = dish->recipe;
    const Parameter *parameter = parameter_at(dish->subject, index);
    NumberType type = parameter->element.number;
    bool steers = is_steering_data(dish->subject, index);
    if (recipe->pinned == (int)index)
        return spell_range(type, count, (Number)recipe->pin - 1, (Number)recipe->pin + 1);
    if (recipe->data == DATA_SMALL)
        return spell_range(type, count, !parameter->is_read_only, 3);
    if (recipe->data == DATA_LARGE && number_is_real(type) && !steers)
        return spell_range(type, count, -1000, 1000);
    if (steers && recipe->data == DATA_TINY)
        return spell_range(type, count, 1, 3);
    if (steers && recipe->data == DATA_STEPS)
        return g_strdup_printf("iota(%zu, %u)", count, MAX(recipe->length, 1));
    if (steers && recipe->data != DATA_FULL &&
        (number_size(type) > 1 || recipe->data != DATA_LARGE))
        return spell_range(type, count, 0, recipe->length);
    return g_strdup_printf("random(%zu)", count);
}

static char *spell_buffer(const Dish *dish, unsigned index, size_t count)
{
    const Recipe *recipe = dish->recipe;
    size_t shift = recipe_shift(dish->subject, recipe, index);
    g_autofree char *contents =
        recipe->alias == (int)index
            ? g_strdup_printf("same(%s)",
                              parameter_at(dish->subject, (unsigned)recipe->alias_of)->name)
            : spell_contents(dish, index, count);
    return shift ? g_strdup_printf("%s + %zu", contents, shift) : g_steal_pointer(&contents);
}

static char *spell_image(const Dish *dish, unsigned index)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "image(rgba, %s", dish->subject->facts->parameters[index].channels);
    for (unsigned d = 0; d < image_dimensions(parameter_at(dish->subject, index)->image_type);
         d++) {
        size_t least = d < 2 ? MIN(dish->recipe->length, LARGEST_SQUARE_SIDE) + 1 : 2;
        g_string_append_printf(text, ", %zu",
                               CLAMP(dish->grid.global[d], least, LARGEST_IMAGE_SIDE));
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static char *spell_scratch(const Dish *dish, unsigned index)
{
    size_t sharers = 0;
    for (unsigned i = 0; i < dish->subject->signature->count; i++)
        sharers += parameter_at(dish->subject, i)->kind == PARAMETER_LOCAL;
    size_t size = parameter_at(dish->subject, index)->element.size;
    return g_strdup_printf("scratch(%zu)", SCRATCH_BYTES / MAX(sharers, 1) / size);
}

static char *spell_argument(const Dish *dish, unsigned index, size_t count)
{
    switch (parameter_at(dish->subject, index)->kind) {
    case PARAMETER_VALUE:
        return spell_value(dish, index);
    case PARAMETER_LOCAL:
        return spell_scratch(dish, index);
    case PARAMETER_IMAGE:
        return spell_image(dish, index);
    case PARAMETER_SAMPLER:
        return g_strdup("sampler(clamp_to_edge, nearest)");
    default:
        return spell_buffer(dish, index, count);
    }
}

static void set_sizes(LaunchSpec *spec, const char *key, const size_t *sizes, unsigned dimensions)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned d = 0; d < dimensions; d++)
        g_string_append_printf(text, "%s%zu", d ? ", " : "", sizes[d]);
    spec_set(spec, key, "%s", text->str);
}

LaunchSpec *recipe_spec(const Subject *subject, const Recipe *recipe, const char *name,
                        const size_t *counts)
{
    Dish dish = {.subject = subject, .recipe = recipe};
    lay_out_grid(&dish);
    LaunchSpec *spec = spec_new(name);
    spec_set(spec, "kernel", "%s", subject->signature->kernel);
    set_sizes(spec, "global", dish.grid.global, dish.grid.dimensions);
    if (!recipe->shape.driver_picks_local)
        set_sizes(spec, "local", dish.grid.local, dish.grid.dimensions);
    for (unsigned i = 0; i < subject->signature->count; i++) {
        g_autofree char *value = spell_argument(&dish, i, counts[i]);
        spec_set(spec, parameter_at(subject, i)->name, "%s", value);
    }
    return spec;
}
