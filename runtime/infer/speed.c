// A launch that is worth timing. A small one settles what each parameter is: a width, a count, an
// index. Then the grid grows until it fills the device and takes about a millisecond, with buffers
// sized from the model's run of a few work-items.
#include "runtime/infer/inference.h"
#include "runtime/launch/fill.h"

#include <math.h>
#include <string.h>

enum {
    TRIAL_COUNT = 8, // less than the trial's width, so that a width that is taken for a count races
    TRIAL_SIDE = 32,
    TRIAL_STEP_LIMIT = 2 << 20,
    ROLE_DRAWS = 200,
    USUAL_COUNT = 256,
    USUAL_ITEM_STEPS = 20000,
    MOST_ITEM_STEPS = 400000,
    ITEMS_PER_UNIT = 2048,
    SIMULATED_ITEMS = 256,
    GROWTH_ROUNDS = 6,
};
static const double wanted_ms = 1, most_bytes = 0x1p31 * 1.05, most_gpu_steps = 1e11,
                    most_steps_per_core = 1e9;

// What a scalar is, or what a buffer of integers holds.
typedef enum {
    ROLE_COUNT,
    ROLE_WIDTH,
    ROLE_ONE,
    ROLE_ZERO,
    ROLE_ROW_BYTES,
    ROLE_GROUP,
    ROLE_HEIGHT,
    ROLE_AREA,
    SCALAR_ROLES
} ScalarRole;
typedef enum { ROLE_COUNTS, ROLE_STARTS, ROLE_INDICES, ROLE_IDS, BUFFER_ROLES } BufferRole;

typedef struct {
    Inference *inference;
    const char *name;
    Shape shape;
    DataRule data;
    unsigned *roles; // for each parameter that has one
    unsigned count;
    size_t global[MAX_DIMENSIONS];
} Plan;

// 0 for a parameter that has no role.
static unsigned roles_of(const Subject *subject, unsigned index)
{
    ElementType type = subject->signature->parameters[index].element;
    if (is_given(subject, index))
        return 0;
    if (is_length(subject, index))
        return SCALAR_ROLES;
    return is_steering_data(subject, index) && number_size(type.number) > 1 &&
                   !number_is_real(type.number)
               ? BUFFER_ROLES
               : 0;
}

static unsigned likeliest_role(const Subject *subject, unsigned index)
{
    const ParameterHints *hints = &subject->hints->parameters[index];
    bool is_buffer = parameter_is_buffer(&subject->signature->parameters[index]);
    bool has_counts = false; // of its own kind
    for (unsigned i = 0; i < subject->signature->count; i++)
        has_counts = has_counts || (roles_of(subject, i) == roles_of(subject, index) &&
                                    subject->hints->parameters[i].counts &&
                                    !(is_buffer && subject->hints->parameters[i].indexes));
    if (is_buffer)
        return hints->counts ? (hints->indexes ? ROLE_STARTS : ROLE_COUNTS)
               : has_counts  ? ROLE_STARTS
                             : ROLE_INDICES;
    if (g_regex_match_simple("off(s|$|_)", subject->signature->parameters[index].name,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return ROLE_ZERO;
    return hints->counts                    ? ROLE_COUNT
           : subject->hints->dimensions > 1 ? ROLE_WIDTH
           : has_counts                     ? ROLE_COUNT
                                            : ROLE_ONE;
}

static Recipe plan_recipe(const Plan *plan)
{
    const Subject *subject = subject_of(plan->inference);
    Recipe recipe = recipe_new(plan->shape, plan->count, SCALARS_EQUAL, plan->data);
    memcpy(recipe.global, plan->global, sizeof recipe.global);
    Grid grid = draft_new(subject, &recipe).grid;
    Number width = (Number)grid.global[0];
    Number items = (Number)sizes_product(grid.global, MAX_DIMENSIONS);
    Number height = (Number)MAX(grid.global[1], 1);
    const Number scalars[SCALAR_ROLES] = {
        plan->count, width,         1, 0, width * PADDING_BYTES, (Number)grid.local[0],
        height,      width * height};
    const Pin buffers[BUFFER_ROLES] = {{0, 0, PIN_RANGE, 2, {plan->count / 2.0L, plan->count}},
                                       {0, 0, PIN_STEPS, 1, {plan->count}},
                                       {0, 0, PIN_RANGE, 2, {0, items - 1}},
                                       {0, 0, PIN_STEPS, 1, {1}}};
    for (unsigned i = 0; i < subject->signature->count; i++) {
        bool is_scalar = roles_of(subject, i) == SCALAR_ROLES;
        for (unsigned lane = 0;
             roles_of(subject, i) && lane < (is_scalar ? parameter_lanes(subject, i) : 1); lane++) {
            Pin pin = is_scalar ? (Pin){.count = 1, .values = {scalars[plan->roles[i]]}}
                                : buffers[plan->roles[i]];
            pin.parameter = i;
            pin.lane = lane;
            if (!is_scalar || !number_is_real(parameter_lane_type(subject, i, lane)))
                recipe_pin(&recipe, pin);
        }
    }
    return recipe;
}

// A run that is cut short has had its chance to race.
static bool passes_trial(const Plan *plan)
{
    Prober *prober = &plan->inference->prober;
    Recipe recipe = plan_recipe(plan);
    return now_ms() < prober->deadline_ms &&
           (measure_by_model(prober, &recipe, plan->name, plan->inference->counts) ||
            prober->fault == FAULT_TOO_LONG) &&
           prober->wrote;
}

// The likeliest roles, then those with one changed, then any.
static bool find_roles(Plan *plan, bool is_thorough)
{
    const Subject *subject = subject_of(plan->inference);
    unsigned count = subject->signature->count;
    for (unsigned attempt = 0; attempt <= count * SCALAR_ROLES + (is_thorough ? ROLE_DRAWS : 0);
         attempt++) {
        unsigned changed = (attempt + count - 1) % MAX(count, 1);
        unsigned role = (attempt - 1) / MAX(count, 1);
        bool is_drawn = attempt > count * SCALAR_ROLES;
        if (attempt > 0 && !is_drawn &&
            (role >= roles_of(subject, changed) || role == likeliest_role(subject, changed)))
            continue;
        for (unsigned i = 0; i < count; i++) {
            guint64 draw = random_at(attempt, i);
            bool draws = is_drawn && roles_of(subject, i) && draw >> 32 & 1;
            plan->roles[i] = draws ? (unsigned)(draw % (draw >> 33 & 1 ? 2 : roles_of(subject, i)))
                             : attempt > 0 && !is_drawn && i == changed
                                 ? role
                                 : likeliest_role(subject, i);
        }
        if (passes_trial(plan))
            return true;
    }
    return false;
}

static bool try_plan(Plan *plan, Shape shape, bool is_thorough)
{
    const Subject *subject = subject_of(plan->inference);
    plan->shape = shape;
    plan->shape.driver_picks_local = !subject->hints->uses_groups && !shape.is_hinted;
    plan->count = TRIAL_COUNT;
    for (unsigned d = 0; d < MAX_DIMENSIONS; d++)
        plan->global[d] = d >= subject->hints->dimensions
                              ? 1
                              : MAX(2 * shape.local[d],
                                    subject->hints->dimensions > 2 ? TRIAL_SIDE / 2 : TRIAL_SIDE);
    if (subject->hints->dimensions > 1)
        plan->global[0] = plan->global[1] = MAX(plan->global[0], plan->global[1]);
    return find_roles(plan, is_thorough);
}

// Groups that the kernel's constants suggest, then large ones, then any that is known to work.
static bool find_plan(Plan *plan)
{
    static const size_t sides[][2] = {{256, 16}, {64, 8}};
    const Inference *inference = plan->inference;
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    for (unsigned i = inference->bases->len; i-- > 0;)
        if (g_array_index(inference->bases, Recipe, i).shape.is_hinted &&
            shape_group(&g_array_index(inference->bases, Recipe, i).shape) % TRIAL_SIDE == 0)
            g_array_append_val(shapes, g_array_index(inference->bases, Recipe, i).shape);
    for (size_t i = 0; subject_of(inference)->hints->uses_groups && i < G_N_ELEMENTS(sides); i++) {
        Shape shape;
        if (make_shape(inference, sides[i][subject_of(inference)->hints->dimensions > 1],
                       sides[i][1], 1, false, &shape))
            g_array_append_val(shapes, shape);
    }
    for (unsigned i = inference->bases->len; i-- > 0;)
        g_array_append_val(shapes, g_array_index(inference->bases, Recipe, i).shape);
    for (unsigned attempt = 0; attempt < 2 * shapes->len; attempt++)
        if (try_plan(plan, g_array_index(shapes, Shape, attempt % shapes->len),
                     attempt >= shapes->len))
            return true;
    return false;
}

// Doubles or halves the work-items, keeping the grid square. False if it cannot shrink.
static bool resize(Plan *plan, bool grows)
{
    unsigned dimensions = subject_of(plan->inference)->hints->dimensions;
    for (unsigned d = 0; !grows && d < dimensions; d++)
        if (plan->global[d] < 2 * plan->shape.local[d])
            return false;
    for (unsigned d = 0; d < dimensions; d++)
        plan->global[d] = grows ? 2 * plan->global[d] : plan->global[d] / 2;
    return true;
}

// NULL unless the model finds it clean, and it suits the device.
static LaunchSpec *measure_plan(const Plan *plan, double *item_steps)
{
    Prober *prober = &plan->inference->prober;
    const DeviceInfo *device = runner_device(lab_runner(prober->lab));
    Recipe recipe = plan_recipe(plan);
    *item_steps = INFINITY;
    if (!measure_by_samples(prober, &recipe, plan->name, plan->inference->counts))
        return NULL;
    g_autoptr(LaunchSpec) spec =
        recipe_spec(&prober->subject, &recipe, plan->name, plan->inference->counts);
    g_autoptr(Launch) launch = prober_bind(prober, spec, false);
    if (!launch)
        return NULL;
    *item_steps =
        (double)prober->run.steps / (double)sizes_product(launch->grid.global, MAX_DIMENSIONS);
    for (unsigned i = 0; i < launch->count; i++)
        if (launch->arguments[i].size > (launch->arguments[i].parameter.kind == PARAMETER_CONSTANT
                                             ? device->constant_bytes
                                             : device->largest_buffer))
            return NULL;
    double most_steps = device->kind == DEVICE_GPU ? most_gpu_steps
                        : device->kind == DEVICE_SIMULATOR
                            ? TRIAL_STEP_LIMIT
                            : most_steps_per_core * device->compute_units;
    bool fits =
        (double)launch_bytes(launch) <= fmin(most_bytes, (double)device->global_bytes / 4) &&
        (double)prober->run.steps <= most_steps && *item_steps <= MOST_ITEM_STEPS;
    return fits ? g_steal_pointer(&spec) : NULL;
}

// As many work-items as the device holds, and counts as large as that allows.
static LaunchSpec *fill_device(Plan *plan)
{
    const DeviceInfo *device = runner_device(lab_runner(plan->inference->prober.lab));
    guint64 wanted = device->kind == DEVICE_SIMULATOR
                         ? SIMULATED_ITEMS
                         : (guint64)device->compute_units * ITEMS_PER_UNIT;
    while (2 * sizes_product(plan->global, MAX_DIMENSIONS) <= wanted &&
           subject_of(plan->inference)->hints->dimensions > 0)
        resize(plan, true);
    do {
        bool is_flat = subject_of(plan->inference)->hints->dimensions < 2;
        for (plan->count = USUAL_COUNT; plan->count >= TRIAL_COUNT; plan->count /= 2) {
            double item_steps = 0;
            // The trial has shown only that counts may be less than the width.
            bool is_tried = is_flat || plan->count <= plan->global[0] || plan->count == TRIAL_COUNT;
            g_autoptr(LaunchSpec) spec = is_tried ? measure_plan(plan, &item_steps) : NULL;
            if (spec && (item_steps <= USUAL_ITEM_STEPS || plan->count == TRIAL_COUNT))
                return g_steal_pointer(&spec);
        }
    } while (resize(plan, false) && now_ms() < plan->inference->prober.deadline_ms);
    return NULL;
}

// Negative if it does not run.
static double time_original(Prober *prober, const LaunchSpec *spec)
{
    Runner *runner = lab_runner(prober->lab);
    lab_progress(prober->lab, "sizing the launch [%s]", spec->name);
    g_autoptr(Launch) launch = prober_bind(prober, spec, false);
    Program *program =
        launch ? runner_build(runner, prober->lab->original, launch->options, NULL, NULL) : NULL;
    double ms = INFINITY;
    for (int run = 0; run < 3 && (run < 2 || ms < 100); run++) {
        RunReply reply;
        if (!program ||
            !runner_run(runner, program, launch, RUN_TIME, (Tolerance){0}, &reply, NULL))
            return -1;
        ms = MIN(ms, reply.kernel_ms);
    }
    return ms;
}

// Takes `spec`. A grid of two dimensions grows fourfold, so half the time is near enough.
static LaunchSpec *grow_until_slow(Plan *plan, LaunchSpec *spec)
{
    Prober *prober = &plan->inference->prober;
    LaunchSpec *last = NULL;
    for (unsigned round = 0; spec && round < GROWTH_ROUNDS; round++) {
        double ms = time_original(prober, spec);
        if (ms < 0 && last)
            break;
        g_clear_pointer(&last, spec_free);
        last = g_steal_pointer(&spec);
        double before = (double)prober->run.steps;
        double steps = before;
        for (int doublings = 0;
             doublings < 6 && ms >= 0 && ms * steps / before < 0.75 * wanted_ms &&
             now_ms() < prober->deadline_ms;
             doublings++) {
            double item_steps = 0;
            resize(plan, true);
            LaunchSpec *larger = measure_plan(plan, &item_steps);
            if (!larger || (double)prober->run.steps <= steps) {
                g_clear_pointer(&larger, spec_free);
                resize(plan, false);
                break;
            }
            g_clear_pointer(&spec, spec_free);
            spec = larger;
            steps = (double)prober->run.steps;
        }
        prober->run.steps = (guint64)steps;
    }
    g_clear_pointer(&spec, spec_free);
    return last;
}

static LaunchSpec *size_by_model(Inference *inference, const char *name)
{
    g_autofree unsigned *roles = g_new0(unsigned, subject_of(inference)->signature->count + 1);
    DataRule data = g_array_index(inference->bases, Recipe, 0).data;
    Plan plan = {.inference = inference,
                 .name = name,
                 .data = data == DATA_UNIT ? data : DATA_FULL,
                 .roles = roles};
    inference->prober.step_limit = TRIAL_STEP_LIMIT;
    bool is_found = find_plan(&plan);
    if (!is_found && plan.data != data) {
        plan.data = data;
        is_found = find_plan(&plan);
    }
    LaunchSpec *spec = is_found ? fill_device(&plan) : NULL;
    return spec && inference->prober.lab->device ? grow_until_slow(&plan, spec) : spec;
}

void infer_speed(Inference *inference, GPtrArray *specs)
{
    const Subject *subject = subject_of(inference);
    const LaunchSpec *given = subject->given.spec;
    g_autofree char *name =
        given && spec_is_for_timing(given)
            ? g_strdup(given->name)
            : g_strconcat(SPEED_SECTION ".", given ? given->name : subject->signature->kernel,
                          NULL);
    if (inference->only && strcmp(name, inference->only) != 0)
        return;
    LaunchSpec *spec = prober_model(&inference->prober) ? size_by_model(inference, name) : NULL;
    if (!spec && inference->prober.is_exact && subject->hints->dimensions > 0)
        spec = size_by_runs(inference, name);
    if (!spec) {
        lab_note(inference->prober.lab,
                 "no large launch of '%s' could be inferred; write a [speed] section for figures "
                 "that mean something",
                 subject->signature->kernel);
        const Recipe *recipe = &g_array_index(inference->bases, Recipe, 0);
        if (measure_footprint(&inference->prober, recipe, name, inference->counts))
            spec = recipe_spec(subject, recipe, name, inference->counts);
    }
    if (spec)
        g_ptr_array_add(specs, spec);
}
