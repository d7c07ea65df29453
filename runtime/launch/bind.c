#include "runtime/launch/bind.h"

#include "runtime/launch/argument.h"
#include "runtime/launch/fill.h"
#include "runtime/launch/other.h"

#include <math.h>
#include <string.h>

// Keys refer to each other in any order, so each is bound when it is first needed.
typedef enum { KEY_UNBOUND, KEY_BINDING, KEY_BOUND } KeyState;

static const char *const grid_keys[] = {"global",
                                        "local",
                                        "global.offset",
                                        OTHER_PREFIX "global",
                                        OTHER_PREFIX "local",
                                        OTHER_PREFIX "global.offset",
                                        NULL};
enum { GRID_GLOBAL, GRID_LOCAL, GRID_OFFSET, GRID_OTHER, GRID_KEYS = 2 * GRID_OTHER };

typedef struct {
    Scope scope; // first, so that look_up can find the rest
    const LaunchSpec *spec;
    const Signature *signature;
    Launch *launch;
    char *folder;
    KeyState *states; // the grid's keys, then the parameters
    unsigned lengths[GRID_KEYS];
    size_t sizes[GRID_KEYS][MAX_DIMENSIONS];
    bool blamed; // the innermost key has put its place in the error
} Binding;

const char *spec_kernel(const LaunchSpec *spec, const char *const *kernels, GError **error)
{
    const Setting *named = spec_find(spec, "kernel");
    for (const char *const *kernel = kernels; *kernel; kernel++)
        if (named ? strcmp(named->value, *kernel) == 0 : !kernels[1])
            return *kernel;
    g_autofree char *known = g_strjoinv(", ", (char **)kernels);
    g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_INPUT, "%s; the kernels are: %s",
                named ? "no such kernel" : "is missing", *known ? known : "none");
    spec_blame(spec, "kernel", error);
    return NULL;
}

const Setting *spec_find_parameter(const LaunchSpec *spec, const Signature *signature,
                                   unsigned index)
{
    g_autofree char *position = g_strdup_printf(POSITION_PREFIX "%u", index);
    const Setting *setting = spec_find(spec, position);
    return setting ? setting : spec_find(spec, signature->parameters[index].name);
}

bool spec_is_partial(const LaunchSpec *spec, const Signature *signature)
{
    for (unsigned i = 0; i < signature->count; i++)
        if (!spec_find_parameter(spec, signature, i))
            return true;
    return !spec_find(spec, "global");
}

static bool bind_sizes(Binding *binding, unsigned key, const Term *term, GError **error)
{
    size_t *sizes = binding->sizes[key];
    bool is_offset = key % GRID_OTHER == GRID_OFFSET;
    binding->lengths[key] = term_length(term);
    if (term_length(term) > MAX_DIMENSIONS)
        return BAD_INPUT(error, "expected one to three sizes");
    Number total = 1;
    for (unsigned d = 0; d < term_length(term); d++) {
        if (!evaluate_count(term_item(term, d), &binding->scope, !is_offset, &sizes[d], error))
            return false;
        total *= (Number)sizes[d];
    }
    return is_offset || total <= LAUNCH_ITEMS_LIMIT ||
           BAD_INPUT(error, "%.0Lf work-items are past the limit of 2^40", total);
}

static bool bind_setting(Binding *binding, unsigned key, const Setting *setting, GError **error)
{
    if (!setting)
        return (key > GRID_GLOBAL && key < GRID_KEYS) || BAD_INPUT(error, "is missing");
    g_autoptr(Term) term = term_parse(setting->value, error);
    if (!term)
        return false;
    if (key < GRID_KEYS)
        return bind_sizes(binding, key, term, error);
    Launch *launch = binding->launch;
    ArgumentSlot slot = {&binding->scope, binding->signature, binding->folder,
                         &launch->arguments[key - GRID_KEYS], &launch->data[key - GRID_KEYS]};
    return argument_bind(term, &slot, error);
}

// As the file spells it, which for a parameter may be its position.
static const char *key_name(const Binding *binding, unsigned key)
{
    if (key < GRID_KEYS)
        return grid_keys[key];
    const Setting *setting =
        spec_find_parameter(binding->spec, binding->signature, key - GRID_KEYS);
    return setting ? setting->key : binding->signature->parameters[key - GRID_KEYS].name;
}

static bool bind_key(Binding *binding, unsigned key, GError **error)
{
    const char *name = key_name(binding, key);
    if (binding->states[key] != KEY_UNBOUND)
        return binding->states[key] == KEY_BOUND ||
               BAD_INPUT(error, "'%s' depends on itself", name);
    binding->states[key] = KEY_BINDING;
    if (!bind_setting(binding, key, spec_find(binding->spec, name), error)) {
        if (!binding->blamed)
            spec_blame(binding->spec, name, error);
        binding->blamed = true;
        return false;
    }
    binding->states[key] = KEY_BOUND;
    return true;
}

// The second version's key if it is set, else the original's.
static unsigned key_in_force(const Binding *binding, unsigned key)
{
    return key < GRID_OTHER || spec_find(binding->spec, grid_keys[key]) ? key : key - GRID_OTHER;
}

// An axis past the last stands for the product of all.
static bool look_up_size(Binding *binding, unsigned key, unsigned axis, Value *value,
                         GError **error)
{
    key = key_in_force(binding, key);
    if (!bind_key(binding, key, error))
        return false;
    const size_t *sizes = binding->sizes[key];
    *value = (Value){(Number)(axis < MAX_DIMENSIONS ? MAX(sizes[axis], 1)
                                                    : sizes_product(sizes, MAX_DIMENSIONS)),
                     false};
    return true;
}

static bool look_up(Scope *scope, const char *name, Value *value, GError **error)
{
    Binding *binding = (Binding *)scope;
    static const char *const axes[] = {".x", ".y", ".z", ""};
    for (unsigned key = 0; key < GRID_KEYS; key++)
        for (unsigned axis = 0; key % GRID_OTHER != GRID_OFFSET && axis <= MAX_DIMENSIONS; axis++)
            if (g_str_has_prefix(name, grid_keys[key]) &&
                g_str_equal(name + strlen(grid_keys[key]), axes[axis]))
                return look_up_size(binding, key, axis, value, error);
    int index = signature_find(binding->signature, name);
    g_autofree char *knob_key = g_strconcat(KNOB_PREFIX, name, NULL);
    const Setting *knob =
        spec_find(binding->spec, g_str_has_prefix(name, KNOB_PREFIX) ? name : knob_key);
    if (knob) {
        g_autoptr(Term) term = term_parse(knob->value, error);
        return term && term_evaluate(term, scope, value, error);
    }
    if (index < 0) {
        *value = (Value){strcmp(name, "inf") == 0 ? INFINITY : NAN, true};
        return strcmp(name, "inf") == 0 || strcmp(name, "nan") == 0 ||
               BAD_INPUT(error, "'%s' is not a parameter of '%s'", name,
                         binding->signature->kernel);
    }
    const Parameter *parameter = &binding->signature->parameters[index];
    ElementType type = parameter->element;
    if (parameter->kind != PARAMETER_VALUE || type.lanes > 1 || type.is_struct)
        return BAD_INPUT(error, "'%s' is not a scalar", name);
    if (!bind_key(binding, GRID_KEYS + (unsigned)index, error))
        return false;
    value->number = number_load(type.number, g_bytes_get_data(binding->launch->data[index], NULL));
    value->is_real = number_is_real(type.number);
    return true;
}

static bool check_keys(const LaunchSpec *spec, const Signature *signature, bool has_second,
                       GError **error)
{
    static const char *const kernel_keys[] = {"kernel", "kernel.options", OTHER_PREFIX "kernel",
                                              OTHER_PREFIX "kernel.options", NULL};
    for (unsigned i = 0; i < spec->settings->len; i++) {
        const char *key = g_array_index(spec->settings, Setting, i).key;
        int index = signature_find(signature, key);
        if (index >= 0 && g_str_has_prefix(key, POSITION_PREFIX) &&
            spec_find(spec, signature->parameters[index].name))
            return BAD_INPUT(error, "already set as '%s'", signature->parameters[index].name) ||
                   spec_blame(spec, key, error);
        if (g_strv_contains(grid_keys, key) || g_strv_contains(kernel_keys, key) || index >= 0 ||
            g_str_has_prefix(key, KNOB_PREFIX) ||
            (!has_second && g_str_has_prefix(key, OTHER_PREFIX)))
            continue;
        if (g_str_has_prefix(key, OTHER_PREFIX))
            return BAD_INPUT(error, "not a parameter of the second version") ||
                   spec_blame(spec, key, error);
        g_autoptr(GString) known = g_string_new(NULL);
        for (unsigned p = 0; p < signature->count; p++)
            g_string_append_printf(known, "%s%s", p ? ", " : "", signature->parameters[p].name);
        return BAD_INPUT(error, "not a parameter of %s(%s)", signature->kernel, known->str) ||
               spec_blame(spec, key, error);
    }
    return true;
}

// `first` is GRID_GLOBAL or GRID_OTHER.
static bool lay_out_grid(const Binding *binding, unsigned first, const size_t *required, Grid *grid,
                         GError **error)
{
    unsigned global = key_in_force(binding, first);
    unsigned local = key_in_force(binding, first + GRID_LOCAL);
    size_t *const parts[] = {grid->global, grid->local, grid->offset};
    grid->dimensions = binding->lengths[global];
    for (unsigned part = GRID_GLOBAL; part < GRID_OTHER; part++) {
        unsigned key = key_in_force(binding, first + part);
        memcpy(parts[part], binding->sizes[key], sizeof binding->sizes[key]);
        if (binding->lengths[key] && binding->lengths[key] != grid->dimensions)
            return BAD_INPUT(error, "has %u sizes, but %s has %u", binding->lengths[key],
                             grid_keys[global], grid->dimensions) ||
                   spec_blame(binding->spec, grid_keys[key], error);
    }
    for (unsigned d = 0; d < grid->dimensions; d++) {
        if (!grid->local[d] || (required[d] && local < first))
            grid->local[d] = required[d];
        if (required[d] && grid->local[d] != required[d])
            return BAD_INPUT(error, "the kernel requires %zu, %zu, %zu", required[0], required[1],
                             required[2]) ||
                   spec_blame(binding->spec, grid_keys[local], error);
        if (grid->local[d] && grid->global[d] % grid->local[d])
            return BAD_INPUT(error, "the group size %zu does not divide the global size %zu",
                             grid->local[d], grid->global[d]) ||
                   spec_blame(binding->spec,
                              grid_keys[binding->lengths[local] && local > global ? local : global],
                              error);
    }
    return true;
}

// Where the choice was the driver's, both versions get the group that the second one requires.
static void adopt_group(Grid *grid, const size_t *required)
{
    for (unsigned d = 0; d < grid->dimensions; d++)
        if (grid->local[d] || !required[d] || grid->global[d] % required[d])
            return;
    memcpy(grid->local, required, grid->dimensions * sizeof *required);
}

static bool settle_buffer(Launch *launch, Argument *argument, bool padded, GError **error)
{
    for (unsigned steps = 0; launch->arguments[argument->owner].fill.kind == FILL_SAME; steps++) {
        if (steps == launch->count)
            return BAD_INPUT(error, "same() goes round in a circle");
        argument->owner = launch->arguments[argument->owner].owner;
    }
    Argument *owner = &launch->arguments[argument->owner];
    if (owner->fill.kind == FILL_NULL)
        return owner == argument || BAD_INPUT(error, "'%s' is null", owner->parameter.name);
    if (padded)
        owner->size = (owner->size + PADDING_BYTES - 1) / PADDING_BYTES * PADDING_BYTES;
    argument->size = owner->size;
    if (launch_bytes(launch) > LAUNCH_BYTES_LIMIT)
        return BAD_INPUT(error, "the launch's buffers are past the limit of 64 GiB");
    return argument->shift < argument->size ||
           BAD_INPUT(error, "the pointer is moved past its buffer");
}

static bool bind_all(Binding *binding, BindOptions options, GError **error)
{
    Launch *launch = binding->launch;
    for (unsigned i = 0; i < launch->count; i++) {
        launch->arguments[i].parameter = binding->signature->parameters[i];
        launch->arguments[i].owner = i;
        launch->arguments[i].fill.seed =
            random_at(random_at(options.seed, g_str_hash(binding->spec->name)), i);
    }
    for (unsigned key = 0; key < GRID_KEYS + launch->count; key++)
        if (!bind_key(binding, key, error))
            return false;
    for (unsigned i = 0; i < launch->count; i++) {
        Argument *argument = &launch->arguments[i];
        if (parameter_is_buffer(&argument->parameter) &&
            !settle_buffer(launch, argument, options.padded, error))
            return spec_blame(binding->spec, key_name(binding, GRID_KEYS + i), error);
    }
    return true;
}

Launch *launch_bind(const LaunchSpec *spec, const Signature *signature, BindOptions options,
                    GError **error)
{
    g_auto(Pairing) pairing = pair_parameters(spec, signature, options.second);
    const Signature *all = &pairing.all;
    g_autoptr(Launch) launch = launch_new(all->count);
    launch->passed_count = signature->count;
    launch->name = g_strdup(spec->name);
    launch->kernel = g_strdup(signature->kernel);
    launch->options = spec_options(spec, error);
    g_autofree char *absolute = g_canonicalize_filename(spec->path ? spec->path : "inferred", NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree KeyState *states = g_new0(KeyState, GRID_KEYS + all->count);
    Binding binding = {.scope = {look_up, 0},
                       .spec = spec,
                       .signature = all,
                       .launch = launch,
                       .folder = folder,
                       .states = states};
    if (!launch->options || !check_keys(spec, all, options.second, error) ||
        !bind_all(&binding, options, error) ||
        !lay_out_grid(&binding, GRID_GLOBAL, signature->limits.required_local, &launch->grid,
                      error))
        return NULL;
    if (options.second && !pairing.passed)
        adopt_group(&launch->grid, options.second->limits.required_local);
    if (!options.second || !pairing.passed)
        return g_steal_pointer(&launch);
    launch_add_other(launch, &pairing, options.second);
    launch->other->options = spec_other_options(spec, error);
    bool is_bound = launch->other->options &&
                    lay_out_grid(&binding, GRID_OTHER, options.second->limits.required_local,
                                 &launch->other->grid, error);
    return is_bound ? g_steal_pointer(&launch) : NULL;
}
