// The numbers that a recipe gives to scalars and puts in buffers.
#include "runtime/infer/recipe.h"
#include "runtime/launch/fill.h"

#include <float.h>
#include <math.h>

enum { SPECIAL_VALUES = 12, PICKED_STRUCTS = 12, SPELLED_LANES = 64 };

static const Parameter *parameter_at(const Draft *draft, unsigned index)
{
    return &draft->subject->signature->parameters[index];
}

static ElementType field_type(const char *name)
{
    ElementType type = {0};
    element_from_name(name, &type);
    return type;
}

unsigned parameter_lanes(const Subject *subject, unsigned parameter)
{
    ElementType type = subject->signature->parameters[parameter].element;
    unsigned lanes = type.is_struct ? 0 : type.lanes;
    for (char **field = subject->hints->parameters[parameter].fields; field && *field; field++)
        lanes += field_type(*field).lanes;
    return lanes;
}

NumberType parameter_lane_type(const Subject *subject, unsigned parameter, unsigned lane)
{
    for (char **field = subject->hints->parameters[parameter].fields; field && *field; field++) {
        if (lane < field_type(*field).lanes)
            return field_type(*field).number;
        lane -= field_type(*field).lanes;
    }
    return subject->signature->parameters[parameter].element.number;
}

bool is_extreme_value(NumberType type, Number value)
{
    return number_is_real(type) && isfinite(value) && value != 0 &&
           (fabsl(value) > 8 || fabsl(value) < 1e-4);
}

Number special_value(const Subject *subject, DataRule rule, NumberType type, guint64 draw)
{
    static const Number ordinary[SPECIAL_VALUES] = {0, 1, -1, 2, 0.5, 1.5, 1, 0, -2, 3, -0.5, 0.25};
    static const Number largest[] = {65504, FLT_MAX, DBL_MAX};
    static const Number smallest[] = {0x1p-14, FLT_MIN, DBL_MIN};
    unsigned which = draw % SPECIAL_VALUES;
    Number sign = which % 2 ? -1 : 1;
    bool is_rare = which >= SPECIAL_VALUES - 4;
    if (rule == DATA_NEGATIVE)
        return -(Number)(2 * which + 1) * (number_is_real(type) ? 0.1875 : 1);
    if (!number_is_real(type) && rule == DATA_LIMITS && which >= 4)
        return which % 2 ? number_maximum(type) - (which > 8) : number_minimum(type) + (which > 8);
    if (rule == DATA_ZEROS && which >= 4)
        return number_is_real(type) && !subject->has_finite_maths ? sign * 0 : 0;
    if (!number_is_real(type))
        return (Number)(int)ordinary[which];
    if (rule == DATA_LIMITS && is_rare && !subject->has_finite_maths)
        return sign * (which % 4 < 2 ? largest : smallest)[type - NUMBER_HALF];
    if (rule == DATA_NANS && is_rare && !subject->has_finite_maths)
        return NAN;
    return rule == DATA_INFINITIES && is_rare && !subject->has_finite_maths ? sign * INFINITY
                                                                            : ordinary[which];
}

static bool is_named(const Parameter *parameter, bool as_pitch)
{
    static GRegex *patterns[2];
    if (!patterns[as_pitch])
        patterns[as_pitch] = g_regex_new(as_pitch ? "pitch|.step|.stride" : "off(s|$|_)",
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match(patterns[as_pitch], parameter->name, 0, NULL);
}

static gint64 length_value(const Draft *draft, unsigned index, unsigned lane)
{
    const Recipe *recipe = draft->recipe;
    const Parameter *parameter = parameter_at(draft, index);
    gint64 length = recipe->length;
    gint64 width = (gint64)draft->grid.global[0];
    gint64 rank = subject_lengths(draft->subject, index) + lane;
    gint64 last = (gint64)subject_steering_scalars(draft->subject) - 1;
    if (recipe->scalars < SCALARS_DRAWN && last > 0 && is_named(parameter, false))
        return parameter->element.size > 1 ? length % 2 * PADDING_BYTES : 0;
    // A row's pitch may be in bytes, so it must allow for, and be aligned to, a large element.
    if (recipe->scalars < SCALARS_DRAWN && last > 0 && is_named(parameter, true))
        return (MAX(length, width) + rank) * PADDING_BYTES;
    gint64 pool[] = {0,
                     1,
                     2,
                     4,
                     length,
                     2 * length,
                     width,
                     (gint64)draft->grid.local[0],
                     (gint64)MAX(draft->grid.global[1], 1),
                     width * PADDING_BYTES};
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

// A number that steers nothing.
static Number free_value(const Draft *draft, NumberType type, guint64 draw)
{
    const Recipe *recipe = draft->recipe;
    if (recipe->data >= DATA_TIES)
        return special_value(draft->subject, recipe->data, type, draw);
    if (number_is_real(type))
        return (recipe->data == DATA_LARGE  ? -37.125L
                : recipe->data == DATA_UNIT ? 0.11L
                                            : 0.3L) *
               (Number)(1 + draw % 8);
    if (recipe->data == DATA_LARGE)
        return number_load(type, &draw);
    return recipe->length < 2 ? recipe->length
                              : (Number)(1 + draw % (recipe->data == DATA_SMALL ? 4 : 100));
}

static guint64 draw_for(const Recipe *recipe, unsigned index, unsigned lane)
{
    return random_at(random_at(recipe->length + recipe->data, recipe->salt),
                     (guint64)index << 16 | lane);
}

Number scalar_value(const Draft *draft, unsigned parameter, unsigned lane)
{
    const Pin *pin = recipe_find_pin(draft->recipe, parameter, lane);
    NumberType type = parameter_lane_type(draft->subject, parameter, lane);
    int dimension = bounded_dimension(draft->subject, parameter, lane);
    guint64 draw = draw_for(draft->recipe, parameter, lane);
    if (pin)
        return pin->values[0];
    if (dimension >= 0)
        return (Number)MAX(draft->extent[dimension], 1);
    if (!draft->subject->hints->parameters[parameter].steers)
        return free_value(draft, type, draw);
    return number_is_real(type) ? 0.25L * (Number)(1 + draw % 8)
                                : (Number)length_value(draft, parameter, lane);
}

static void append_number(GString *text, NumberType type, Number value)
{
    if (!number_is_real(type))
        value = fminl(fmaxl(truncl(value), number_minimum(type)), number_maximum(type)) + 0.0L;
    g_autofree char *number = number_spell(type, value);
    g_string_append_printf(text, "%s%s", text->len && text->str[text->len - 1] != '(' ? ", " : "",
                           number);
}

// A field of the `element`th struct that a buffer picks from. NaNs in structs are compared as
// integers, so they get none.
static Number field_value(const Draft *draft, unsigned index, unsigned element, unsigned lane)
{
    const Recipe *recipe = draft->recipe;
    const Pin *pin = recipe_find_pin(recipe, index, 0);
    NumberType type = parameter_lane_type(draft->subject, index, lane);
    guint64 draw = random_at(draw_for(recipe, index, lane), element);
    Number value = recipe->data > DATA_SMALL
                       ? free_value(draft, type, draw)
                       : (Number)(draw % 2001) / 1000 - (recipe->data < DATA_UNIT);
    if (pin && pin->kind == PIN_VALUES && draw >> 32 & 1)
        value = pin->values[(draw >> 33) % pin->count];
    else if (!number_is_real(type) && is_steering_data(draft->subject, index))
        value = (Number)(draw % (recipe->length + 1));
    else if (!number_is_real(type) && recipe->data <= DATA_SMALL)
        value =
            recipe->data == DATA_FULL ? number_load(type, &draw) : free_value(draft, type, draw);
    return !isfinite(value) || (number_is_real(type) && fabsl(value) > 1e4) ? 0 : value;
}

// `element` is -1 for a struct that is passed by value.
static void append_fields(GString *text, const Draft *draft, unsigned index, int element)
{
    unsigned lane = 0;
    g_string_append(text, "fields(");
    for (char **field = draft->subject->hints->parameters[index].fields; *field; field++) {
        ElementType type = field_type(*field);
        g_string_append_printf(text, "%s(", *field);
        for (unsigned end = lane + type.lanes; lane < end; lane++)
            append_number(text, type.number,
                          element < 0 ? scalar_value(draft, index, lane)
                                      : field_value(draft, index, (unsigned)element, lane));
        g_string_append(text, field[1] ? "), " : "))");
    }
}

char *spell_value(const Draft *draft, unsigned parameter)
{
    ElementType type = parameter_at(draft, parameter)->element;
    if (type.is_struct && !draft->subject->hints->parameters[parameter].fields)
        return g_strdup("random(1, 1, 4)");
    GString *text = g_string_new(NULL);
    if (type.is_struct)
        append_fields(text, draft, parameter, -1);
    for (unsigned lane = 0; !type.is_struct && lane < type.lanes; lane++)
        append_number(text, type.number, scalar_value(draft, parameter, lane));
    return g_string_free(text, FALSE);
}

static char *spell_call(const char *name, size_t count, NumberType type, const Number *values,
                        unsigned value_count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s(%zu", name, count);
    for (unsigned i = 0; i < value_count; i++)
        append_number(text, type, values[i]);
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static char *spell_range(NumberType type, size_t count, Number low, Number high)
{
    return spell_call("random", count, type, (Number[]){low, high}, 2);
}

// Random bits make poor floats.
static bool holds_floats(const Subject *subject, unsigned index)
{
    unsigned lanes = subject->hints->parameters[index].fields ? parameter_lanes(subject, index) : 0;
    for (unsigned lane = 0; lanes <= SPELLED_LANES && lane < lanes; lane++)
        if (number_is_real(parameter_lane_type(subject, index, lane)))
            return true;
    return false;
}

static char *spell_structs(const Draft *draft, unsigned index, size_t count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "pick(%zu", count);
    for (int element = 0; element < PICKED_STRUCTS; element++)
        append_fields(g_string_append(text, ", "), draft, index, element);
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

// Outputs start as non-zero data too, so that a store that is lost shows.
char *spell_contents(const Draft *draft, unsigned parameter, size_t count)
{
    static const char *const pin_calls[] = {"pick", "random", "iota"};
    const Recipe *recipe = draft->recipe;
    const Parameter *declared = parameter_at(draft, parameter);
    const Pin *pin = recipe_find_pin(recipe, parameter, 0);
    NumberType type = declared->element.number;
    bool steers = is_steering_data(draft->subject, parameter);
    bool may_be_any = !steers || number_size(type) == 1 || number_is_real(type);
    if (declared->element.is_struct && holds_floats(draft->subject, parameter))
        return spell_structs(draft, parameter, count);
    if (pin && pin->kind != PIN_NULL && !(pin->kind == PIN_VALUES && declared->element.is_struct))
        return spell_call(pin_calls[pin->kind], count, type, pin->values, pin->count);
    if (recipe->data >= DATA_TIES && may_be_any && !declared->element.is_struct) {
        Number values[SPECIAL_VALUES];
        for (unsigned i = 0; i < SPECIAL_VALUES; i++)
            values[i] = special_value(draft->subject, recipe->data, type, i);
        return spell_call("pick", count, type, values, SPECIAL_VALUES);
    }
    if (recipe->data == DATA_SMALL)
        return spell_range(type, count, !declared->is_read_only, 3);
    if (recipe->data == DATA_UNIT && may_be_any)
        return spell_range(type, count, 0, number_is_real(type) ? 1 : 100);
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
