#include "runtime/launch/argument.h"

#include "runtime/launch/fill.h"
#include "runtime/launch/images.h"

#include <math.h>
#include <string.h>

enum { VALUE_SIZE_LIMIT = 1 << 20 };

bool evaluate_count(const Term *term, Scope *scope, size_t least, size_t *count, GError **error)
{
    Value value = {0};
    if (!term_evaluate(term, scope, &value, error))
        return false;
    if (value.number != floorl(value.number) || value.number < (Number)least)
        return BAD_INPUT(error, "expected a whole number of at least %zu, not %Lg", least,
                         value.number);
    if (value.number > (Number)MIN(LAUNCH_ITEMS_LIMIT, G_MAXSIZE))
        return BAD_INPUT(error, "%.0Lf is past the limit of 2^40", value.number);
    *count = (size_t)value.number;
    return true;
}

static bool evaluate_number(const Term *term, Scope *scope, NumberType type, Number *number,
                            GError **error)
{
    Value value = {0};
    if (!term_evaluate(term, scope, &value, error))
        return false;
    *number = value.number;
    if (number_is_real(type))
        return true;
    if (value.number != floorl(value.number))
        return BAD_INPUT(error, "%s needs a whole number, not %Lg", number_name(type), *number);
    return (*number >= number_minimum(type) && *number <= number_maximum(type)) ||
           BAD_INPUT(error, "%.0Lf does not fit in %s", *number, number_name(type));
}

static bool takes(const Term *call, unsigned least, unsigned most, const char *usage,
                  GError **error)
{
    return (call->kids->len >= least && call->kids->len <= most) ||
           BAD_INPUT(error, "expected %s", usage);
}

static void pad_to(GByteArray *bytes, size_t alignment)
{
    while (bytes->len % alignment)
        g_byte_array_append(bytes, (const guint8 *)"", 1);
}

// One number stands for every lane, as in OpenCL C.
static bool append_vector(GByteArray *bytes, ElementType type, Term *const *lanes, unsigned count,
                          Scope *scope, GError **error)
{
    if (count != 1 && count != type.lanes)
        return BAD_INPUT(error, "expected %u number%s, not %u", type.lanes,
                         type.lanes == 1 ? "" : "s", count);
    pad_to(bytes, type.size);
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        Number number = 0;
        guint8 cell[8];
        if (!evaluate_number(lanes[count == 1 ? 0 : lane], scope, type.number, &number, error))
            return false;
        number_store(type.number, number, cell);
        g_byte_array_append(bytes, cell, (guint)number_size(type.number));
    }
    pad_to(bytes, type.size);
    return true;
}

static bool append_fields(GByteArray *bytes, const Term *call, Scope *scope, GError **error)
{
    size_t alignment = 1;
    for (unsigned i = 0; i < call->kids->len; i++) {
        const Term *field = term_kid(call, i);
        ElementType type;
        if (field->kind != TERM_CALL || !element_from_name(field->text, &type))
            return BAD_INPUT(error, "expected fields such as int(3) or float2(0.5, 1)");
        if (!append_vector(bytes, type, (Term *const *)field->kids->pdata, field->kids->len, scope,
                           error))
            return false;
        alignment = MAX(alignment, type.size);
    }
    pad_to(bytes, alignment);
    return true;
}

static bool append_hex(GByteArray *bytes, const char *text, GError **error)
{
    for (const char *at = text + strspn(text, " \t"); *at; at += 2, at += strspn(at, " \t")) {
        if (!g_ascii_isxdigit(at[0]) || !g_ascii_isxdigit(at[1]))
            return BAD_INPUT(error, "expected pairs of hexadecimal digits before '%.20s'", at);
        guint8 byte = (guint8)(g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1]));
        g_byte_array_append(bytes, &byte, 1);
    }
    return true;
}

static bool append_element(GByteArray *bytes, const Term *term, const ArgumentSlot *slot,
                           GError **error)
{
    const Parameter *parameter = &slot->argument->parameter;
    if (term_is(term, TERM_CALL, "fields"))
        return append_fields(bytes, term, slot->scope, error);
    if (parameter->element.is_struct)
        return BAD_INPUT(error, "'%s' is a struct: write fields(int(1), float(0.5), ...)",
                         parameter->type_name);
    Term *const *lanes =
        term->kind == TERM_LIST ? (Term *const *)term->kids->pdata : (Term *const *)&term;
    return append_vector(bytes, parameter->element, lanes, term_length(term), slot->scope, error);
}

static bool take_data(const ArgumentSlot *slot, GBytes *data, GError **error)
{
    Argument *argument = slot->argument;
    size_t element_size = argument->parameter.element.size;
    *slot->data = data;
    argument->fill.kind = FILL_DATA;
    argument->size = g_bytes_get_size(data);
    if (argument->size == 0) {
        argument->fill.kind = FILL_ZEROS;
        argument->size = element_size;
    }
    return argument->size % element_size == 0 ||
           BAD_INPUT(error, "%zu bytes are not a whole number of '%s', which has %zu",
                     argument->size, argument->parameter.type_name, element_size);
}

static bool bind_file(const Term *call, const ArgumentSlot *slot, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(term_kid(call, 0)->text, slot->folder);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file ? take_data(slot, g_mapped_file_get_bytes(file), error)
                : BAD_INPUT(error, "cannot read the file '%s'", path);
}

// bytes(...), values(...), or a single element.
static bool bind_literal(const Term *term, const ArgumentSlot *slot, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bool done = true;
    if (term_is(term, TERM_CALL, "bytes"))
        done = append_hex(bytes, term_kid(term, 0)->text, error);
    else if (term_is(term, TERM_CALL, "values"))
        for (unsigned i = 0; done && i < term->kids->len; i++)
            done = append_element(bytes, term_kid(term, i), slot, error);
    else
        done = append_element(bytes, term, slot, error);
    return done && take_data(slot, g_byte_array_free_to_bytes(g_steal_pointer(&bytes)), error);
}

static bool set_size(Argument *argument, size_t count, GError **error)
{
    if (MAX(count, 1) > MIN(LAUNCH_BYTES_LIMIT, G_MAXSIZE) / argument->parameter.element.size)
        return BAD_INPUT(error, "%zu elements are past the limit of 64 GiB", count);
    argument->size = MAX(count, 1) * argument->parameter.element.size;
    return true;
}

static bool bind_count(const Term *call, const ArgumentSlot *slot, GError **error)
{
    size_t count = 0;
    return evaluate_count(term_kid(call, 0), slot->scope, 0, &count, error) &&
           set_size(slot->argument, count, error);
}

static void fill_at_random(Argument *argument)
{
    bool is_real = number_is_real(argument->parameter.element.number);
    argument->fill.kind = is_real ? FILL_RANGE : FILL_BITS;
    argument->fill.low = -1;
    argument->fill.high = 1;
}

static bool bind_random(const Term *call, const ArgumentSlot *slot, GError **error)
{
    unsigned count = call->kids->len == 3 ? 3 : 1;
    if (!takes(call, count, count, "random(count) or random(count, low, high)", error) ||
        !bind_count(call, slot, error))
        return false;
    fill_at_random(slot->argument);
    if (count == 1)
        return true;
    Fill *fill = &slot->argument->fill;
    NumberType type = slot->argument->parameter.element.number;
    fill->kind = FILL_RANGE;
    return evaluate_number(term_kid(call, 1), slot->scope, type, &fill->low, error) &&
           evaluate_number(term_kid(call, 2), slot->scope, type, &fill->high, error) &&
           (fill->low <= fill->high || BAD_INPUT(error, "the low end is above the high end"));
}

static bool bind_zeros(const Term *call, const ArgumentSlot *slot, GError **error)
{
    slot->argument->fill.kind = FILL_ZEROS;
    return takes(call, 1, 1, "zeros(count)", error) && bind_count(call, slot, error);
}

static bool bind_iota(const Term *call, const ArgumentSlot *slot, GError **error)
{
    Fill *fill = &slot->argument->fill;
    bool is_real = number_is_real(slot->argument->parameter.element.number);
    fill->kind = FILL_IOTA;
    fill->step = 1;
    return takes(call, 1, 2, "iota(count) or iota(count, step)", error) &&
           bind_count(call, slot, error) &&
           (call->kids->len == 1 ||
            evaluate_number(term_kid(call, 1), slot->scope, is_real ? NUMBER_DOUBLE : NUMBER_LONG,
                            &fill->step, error));
}

static bool bind_contents(const Term *term, const ArgumentSlot *slot, GError **error);

static bool bind_repeat(const Term *call, const ArgumentSlot *slot, GError **error)
{
    size_t size = 0;
    if (call->kids->len != 2)
        return BAD_INPUT(error, "expected repeat_bytes(size, contents)");
    if (!evaluate_count(term_kid(call, 0), slot->scope, 0, &size, error) ||
        !bind_contents(term_kid(call, 1), slot, error))
        return false;
    size_t length = slot->argument->size;
    if (slot->argument->fill.kind != FILL_DATA)
        return BAD_INPUT(error, "only file(), values() and bytes() can be repeated");
    guint8 *bytes = size <= LAUNCH_BYTES_LIMIT ? g_try_malloc(MAX(size, 1)) : NULL;
    if (!bytes)
        return BAD_INPUT(error, "there is no memory for %zu bytes", size);
    g_autoptr(GBytes) sample = g_steal_pointer(slot->data);
    for (size_t at = 0; at < size; at += length)
        memcpy(bytes + at, g_bytes_get_data(sample, NULL), MIN(length, size - at));
    return take_data(slot, g_bytes_new_take(bytes, size), error);
}

static bool bind_pick(const Term *call, const ArgumentSlot *slot, GError **error)
{
    ElementType type = slot->argument->parameter.element;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bool done = takes(call, 2, G_MAXUINT, "pick(count, value, ...)", error) &&
                bind_count(call, slot, error);
    for (unsigned i = 1; done && i < call->kids->len; i++)
        done = type.is_struct
                   ? append_element(bytes, term_kid(call, i), slot, error)
                   : append_vector(bytes, element_vector(type.number, 1),
                                   (Term *const *)&call->kids->pdata[i], 1, slot->scope, error);
    if (done && type.is_struct && bytes->len != (call->kids->len - 1) * type.size)
        return BAD_INPUT(error, "each value must be one '%s', of %zu bytes",
                         slot->argument->parameter.type_name, type.size);
    slot->argument->fill.kind = FILL_PICK;
    *slot->data = g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    return done;
}

typedef bool Binder(const Term *call, const ArgumentSlot *slot, GError **error);

static Binder *find_generator(const Term *term)
{
    static const struct {
        const char *name;
        Binder *bind;
    } generators[] = {{"random", bind_random},       {"zeros", bind_zeros},
                      {"iota", bind_iota},           {"file", bind_file},
                      {"values", bind_literal},      {"bytes", bind_literal},
                      {"repeat_bytes", bind_repeat}, {"pick", bind_pick}};
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++)
        if (term_is(term, TERM_CALL, generators[i].name))
            return generators[i].bind;
    return NULL;
}

static bool bind_contents(const Term *term, const ArgumentSlot *slot, GError **error)
{
    Binder *bind = find_generator(term);
    return bind ? bind(term, slot, error)
                : BAD_INPUT(
                      error,
                      "expected contents: random(count), zeros(count), iota(count), "
                      "values(...), pick(count, ...), bytes(...), file(path) or same(parameter)");
}

static bool bind_value(const Term *term, const ArgumentSlot *slot, GError **error)
{
    Argument *argument = slot->argument;
    const Parameter *parameter = &argument->parameter;
    Binder *bind = find_generator(term);
    if (!(bind ? bind : bind_literal)(term, slot, error))
        return false;
    if (argument->size != parameter->element.size || argument->size > VALUE_SIZE_LIMIT)
        return BAD_INPUT(error, "the parameter is one '%s' of %zu bytes, but this gives %zu",
                         parameter->type_name, parameter->element.size, argument->size);
    if (argument->fill.kind == FILL_DATA)
        return true;
    guint8 *bytes = g_malloc(argument->size);
    fill_argument(argument, *slot->data, 0, argument->size, bytes);
    g_bytes_unref(*slot->data);
    return take_data(slot, g_bytes_new_take(bytes, argument->size), error);
}

static bool bind_same(const Term *call, const ArgumentSlot *slot, GError **error)
{
    if (call->kids->len != 1 || term_kid(call, 0)->kind != TERM_NAME)
        return BAD_INPUT(error, "expected same(parameter)");
    int other = signature_find(slot->signature, term_kid(call, 0)->text);
    if (other < 0 || !parameter_is_buffer(&slot->signature->parameters[other]))
        return BAD_INPUT(error, "'%s' is not a buffer of this kernel", term_kid(call, 0)->text);
    slot->argument->fill.kind = FILL_SAME;
    slot->argument->owner = (unsigned)other;
    return true;
}

static bool bind_buffer(const Term *term, const ArgumentSlot *slot, GError **error)
{
    if (term_is(term, TERM_NAME, "null"))
        return true;
    if (term->kind == TERM_OPERATOR && term->symbol == '+' &&
        term_kid(term, 0)->kind == TERM_CALL) {
        size_t elements = 0;
        if (!evaluate_count(term_kid(term, 1), slot->scope, 0, &elements, error) ||
            !set_size(slot->argument, elements, error))
            return false;
        slot->argument->shift = elements ? slot->argument->size : 0;
        term = term_kid(term, 0);
    }
    return term_is(term, TERM_CALL, "same") ? bind_same(term, slot, error)
                                            : bind_contents(term, slot, error);
}

static bool bind_scratch(const Term *term, const ArgumentSlot *slot, GError **error)
{
    if (term_is(term, TERM_CALL, "scratch_bytes") && term->kids->len == 1)
        return evaluate_count(term_kid(term, 0), slot->scope, 1, &slot->argument->size, error);
    if (!term_is(term, TERM_CALL, "scratch") || term->kids->len != 1)
        return BAD_INPUT(error, "a __local pointer takes scratch(count)");
    return bind_count(term, slot, error);
}

static bool bind_image(const Term *term, const ArgumentSlot *slot, GError **error)
{
    Argument *argument = slot->argument;
    unsigned dimensions = image_dimensions(argument->parameter.image_type);
    unsigned given = term->kids->len;
    if (!term_is(term, TERM_CALL, "image") || given < dimensions + 2 || given > dimensions + 3)
        return BAD_INPUT(error, "expected image(order, type, %u size%s[, contents])", dimensions,
                         dimensions == 1 ? "" : "s");
    if (!image_format_from_words(term_kid(term, 0)->text, term_kid(term, 1)->text, &argument->image,
                                 &argument->parameter.element, error))
        return false;
    Number pixels = 1;
    for (unsigned d = 0; d < dimensions; d++) {
        if (!evaluate_count(term_kid(term, 2 + d), slot->scope, 1, &argument->image.extent[d],
                            error))
            return false;
        pixels *= (Number)argument->image.extent[d];
    }
    if (!set_size(argument, (size_t)fminl(pixels, LAUNCH_ITEMS_LIMIT), error))
        return false;
    fill_at_random(argument);
    size_t size = argument->size;
    return given == dimensions + 2 ||
           (bind_contents(term_kid(term, given - 1), slot, error) &&
            (argument->size == size ||
             BAD_INPUT(error, "the image has %zu bytes, and its contents %zu", size,
                       argument->size)));
}

static bool bind_sampler(const Term *term, const ArgumentSlot *slot, GError **error)
{
    if (!term_is(term, TERM_CALL, "sampler"))
        return BAD_INPUT(error, "expected sampler(...), such as sampler(clamp_to_edge, nearest)");
    slot->argument->sampler = sampler_default();
    for (unsigned i = 0; i < term->kids->len; i++)
        if (!sampler_apply_word(&slot->argument->sampler, term_kid(term, i)->text, error))
            return false;
    return true;
}

bool argument_bind(const Term *term, const ArgumentSlot *slot, GError **error)
{
    switch (slot->argument->parameter.kind) {
    case PARAMETER_VALUE:
        return bind_value(term, slot, error);
    case PARAMETER_GLOBAL:
    case PARAMETER_CONSTANT:
        return bind_buffer(term, slot, error);
    case PARAMETER_LOCAL:
        return bind_scratch(term, slot, error);
    case PARAMETER_IMAGE:
        return bind_image(term, slot, error);
    case PARAMETER_SAMPLER:
        return bind_sampler(term, slot, error);
    default:
        return FAIL(error, RUNTIME_ERROR_REFUSED, "arguments of type '%s' are not supported",
                    slot->argument->parameter.type_name);
    }
}
