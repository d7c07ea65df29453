// A seeded random search for launches that reach new code. It varies launches that work, and keeps
// those on which either version's model does something new, or the two models' results differ. Each
// comparison that has not yet come out less, equal and greater is a goal: in the launch that came
// nearest, an input is moved by the gap between the operands, or set to one of them.
#include "runtime/infer/inference.h"
#include "runtime/launch/fill.h"

#include <math.h>

enum {
    BATCH = 20,
    CHASE_RUNS = 6,
    PLAIN_LAUNCHES = 120,    // given whether or not they do anything new, fewer on Oclgrind alone
    DIFFERING_LAUNCHES = 40, // given because the models differ, which may be mere rounding
    USUAL_ATTEMPTS = 400,
    EDIT_ATTEMPTS = 800,
    MOST_ATTEMPTS = 6000, // while a person's change has not run
    LAUNCH_LIMIT = 400,
    USUAL_STEPS = 20 << 20,
    MOST_STEPS = 200 << 20,
};

typedef struct {
    int version;
    unsigned step;
    Approach nearest;
    Recipe *recipe;
} Goal;

// Varies one value by the secant method, until a goal's operands meet.
typedef struct {
    int version;
    unsigned step;
    Recipe recipe;
    Pin pin;
    Number values[2], gaps[2]; // the latest last
    unsigned runs;             // 0 if there is no chase
} Chase;

struct Search {
    Chase chase;
    GArray *goals;                    // of Goal
    unsigned *goal_of[VERSION_COUNT]; // for each step, its place there plus 1
    guint64 seed, draws, first_step;
    unsigned attempts, launches, differing;
};

static void goal_clear(gpointer data)
{
    g_free(((Goal *)data)->recipe);
}

static Search *search_of(Inference *inference)
{
    if (inference->search)
        return inference->search;
    Search *search = inference->search = g_new0(Search, 1);
    search->goals = g_array_new(FALSE, FALSE, sizeof(Goal));
    g_array_set_clear_func(search->goals, goal_clear);
    search->seed = inference->prober.lab->bind.seed;
    for (int version = 0; version < VERSION_COUNT; version++) {
        const Model *model = inference->prober.changes->models[version];
        search->goal_of[version] = g_new0(unsigned, model ? model->step_count : 1);
    }
    return search;
}

void search_free(Search *search)
{
    for (int version = 0; version < VERSION_COUNT; version++)
        g_free(search->goal_of[version]);
    g_array_unref(search->goals);
    g_free(search);
}

static bool is_met(const Model *model, unsigned step)
{
    enum { EVERY_WAY = RELATION_LESS | RELATION_EQUAL | RELATION_GREATER };
    return (model->seen[step] & EVERY_WAY) == EVERY_WAY;
}

void search_note_run(Inference *inference, const Recipe *recipe)
{
    enum { GOAL_LIMIT = 2000 };
    Search *search = search_of(inference);
    for (int version = 0; !recipe->skew && recipe->alias == NO_PARAMETER && version < VERSION_COUNT;
         version++) {
        const Model *model = inference->prober.changes->models[version];
        for (unsigned step = 0; model && step < model->step_count; step++) {
            if (!model->fresh[step] || !step_compares(&model->steps[step]) ||
                model->steps[step].a.target_size)
                continue;
            Approach approach =
                g_array_index(model->approaches, Approach, model->approach_of[step]);
            unsigned *place = &search->goal_of[version][step];
            if (!*place && search->goals->len < GOAL_LIMIT) {
                Goal goal = {version, step, approach, g_memdup2(recipe, sizeof *recipe)};
                *place = g_array_append_val(search->goals, goal)->len;
            }
            Goal *goal = *place ? &g_array_index(search->goals, Goal, *place - 1) : NULL;
            if (goal && approach.distance < goal->nearest.distance) {
                goal->nearest = approach;
                *goal->recipe = *recipe;
            }
        }
    }
}

static unsigned draw(Search *search, size_t choices)
{
    return (unsigned)(random_at(search->seed, search->draws++) % MAX(choices, 1));
}

// The best of a few: one that is not met, in changed code. NULL if there are none.
static const Goal *draw_goal(Inference *inference)
{
    Search *search = inference->search;
    const Changes *changes = inference->prober.changes;
    const Goal *best = NULL;
    int best_worth = -1;
    for (unsigned tries = 1 + draw(search, 12); search->goals->len && tries > 0; tries--) {
        const Goal *goal = &g_array_index(search->goals, Goal, draw(search, search->goals->len));
        const Model *model = changes->models[goal->version];
        int worth = !is_met(model, goal->step) + !(model->seen[goal->step] & RELATION_EQUAL) +
                    2 * changes->changed[goal->version][model->steps[goal->step].point];
        best = worth > best_worth ? goal : best;
        best_worth = MAX(worth, best_worth);
    }
    return best;
}

static Number neighbour(NumberType type, Number value, int side)
{
    if (!number_is_real(type) || side == 0)
        return value + side;
    return type == NUMBER_DOUBLE ? nextafter((double)value, side * INFINITY)
                                 : nextafterf((float)value, (float)side * INFINITY);
}

static Number draw_value(Inference *inference, NumberType type, bool steers)
{
    Search *search = inference->search;
    const Goal *goal = draw_goal(inference);
    unsigned kind = draw(search, 4);
    if (kind == 0 && goal)
        return neighbour(type, draw(search, 4) ? goal->nearest.b : goal->nearest.a,
                         draw(search, 2) ? 0 : (int)draw(search, 3) - 1);
    if (kind == 1 && !number_is_real(type))
        return (Number)(((guint64)1 << draw(search, steers ? 8 : 8 * number_size(type))) +
                        draw(search, 3) - 1);
    if (steers || kind == 2)
        return number_is_real(type) ? (Number)draw(search, 4001) / 500 - (steers ? 0 : 4)
                                    : draw(search, 1U << draw(search, 7));
    return special_value(subject_of(inference),
                         (DataRule)(DATA_TIES + draw(search, DATA_RULES - DATA_TIES)), type,
                         draw(search, G_MAXUINT16));
}

// A length or an index is below zero only if the kernel shows that it expects one.
static bool is_fitting(const Subject *subject, unsigned parameter, NumberType type, Number value)
{
    const ParameterHints *hints = &subject->hints->parameters[parameter];
    if (!isfinite(value) || (value == 0 && signbit(value)))
        return number_is_real(type) && !subject->has_finite_maths;
    bool expects_negative =
        number_is_real(type) || (!hints->steers && hints->bounded_id < 0) ||
        (number_size(type) == 1 && parameter_is_buffer(&subject->signature->parameters[parameter]));
    for (unsigned i = 0; i < hints->constants->len; i++)
        expects_negative = expects_negative || (g_array_index(hints->constants, gint64, i) <= 0 &&
                                                hints->bounded_id < 0);
    return value >= 0 || expects_negative;
}

static void pin_fitting(const Subject *subject, Recipe *recipe, Pin pin)
{
    NumberType type = parameter_lane_type(subject, pin.parameter, pin.lane);
    for (unsigned i = 0; i < pin.count; i++)
        if (!is_fitting(subject, pin.parameter, type, pin.values[i]))
            return;
    recipe_pin(recipe, pin);
}

// A pin with its parameter and lane; or with no values, if that parameter cannot be varied.
static Pin draw_pin(Inference *inference)
{
    const Subject *subject = subject_of(inference);
    unsigned index = draw(inference->search, subject->signature->count);
    const Parameter *parameter = &subject->signature->parameters[index];
    bool is_value = parameter->kind == PARAMETER_VALUE;
    return (Pin){.parameter = index,
                 .lane = is_value ? draw(inference->search, parameter_lanes(subject, index)) : 0,
                 .count =
                     (is_value || parameter_is_buffer(parameter)) && !is_given(subject, index)};
}

static void vary_parameter(Inference *inference, Recipe *recipe)
{
    Search *search = inference->search;
    const Subject *subject = subject_of(inference);
    Pin pin = draw_pin(inference);
    if (!pin.count)
        return;
    const ParameterHints *hints = &subject->hints->parameters[pin.parameter];
    NumberType type = parameter_lane_type(subject, pin.parameter, pin.lane);
    bool is_buffer = parameter_is_buffer(&subject->signature->parameters[pin.parameter]);
    bool steers =
        (hints->steers || hints->bounded_id >= 0) && !(is_buffer && number_size(type) == 1);
    unsigned kind = is_buffer ? draw(search, 8) : 0;
    pin.count = kind < 1   ? 1
                : kind < 5 ? 2 + draw(search, MOST_PINNED_VALUES - 1)
                : kind < 7 ? 2
                           : 1;
    for (unsigned i = 0; i < pin.count; i++)
        pin.values[i] = draw_value(inference, type, steers);
    if (kind >= 5 &&
        (!isfinite(pin.values[0] - pin.values[1]) || fabsl(pin.values[0]) > G_MAXINT32))
        return;
    pin.kind = kind < 5 ? PIN_VALUES : kind < 7 ? PIN_RANGE : PIN_STEPS;
    if (pin.kind == PIN_RANGE && pin.values[0] > pin.values[1])
        pin = (Pin){pin.parameter, 0, PIN_RANGE, 2, {pin.values[1], pin.values[0]}};
    if (pin.parameter < 64 && inference->tested >> pin.parameter & 1 && draw(search, 2))
        pin = (Pin){.parameter = pin.parameter, .kind = PIN_NULL};
    pin_fitting(subject, recipe, pin);
}

static void vary_grid(Inference *inference, Recipe *recipe)
{
    Search *search = inference->search;
    const Recipe *other =
        &g_array_index(inference->corpus, Recipe, draw(search, inference->corpus->len));
    recipe->shape = other->shape;
    for (unsigned d = 0; d < subject_of(inference)->hints->dimensions && other->shape.groups[0] > 1;
         d++)
        recipe->shape.groups[d] =
            1 + (d == 0) + draw(search, shape_group(&other->shape) < 16 ? 8U >> d : 3 - d);
    recipe->idle = draw(search, 2) ? 0 : draw(search, 2 * recipe->shape.local[0] + 2);
    recipe->surplus = inference->takes_surplus && draw(search, 2) ? 1 + draw(search, 5) : 0;
}

static void vary(Inference *inference, Recipe *recipe)
{
    Search *search = inference->search;
    unsigned kind = draw(search, 10);
    if (kind < 2)
        recipe->length = draw(search, 2U << draw(search, 7));
    else if (kind < 4)
        vary_grid(inference, recipe);
    else if (kind < 5)
        recipe->data = (DataRule)draw(search, DATA_RULES);
    else if (kind < 6)
        recipe->scalars =
            draw(search, 2) ? draw(search, SCALARS_DRAWN) : SCALARS_DRAWN + draw(search, 1000);
    else
        vary_parameter(inference, recipe);
}

static void approach_goal(Inference *inference, const Goal *goal, Recipe *recipe)
{
    Search *search = inference->search;
    const Subject *subject = subject_of(inference);
    Pin pin = draw_pin(inference);
    if (!pin.count)
        return;
    bool is_buffer = parameter_is_buffer(&subject->signature->parameters[pin.parameter]);
    const Pin *known = recipe_find_pin(recipe, pin.parameter, pin.lane);
    Draft draft = draft_new(subject, recipe);
    Number now = !is_buffer ? scalar_value(&draft, pin.parameter, pin.lane)
                 : known    ? known->values[0]
                            : goal->nearest.a;
    Number a = goal->nearest.a, b = goal->nearest.b;
    Number part = (Number)(1U << draw(search, 5));
    const Number tries[] = {b,
                            a,
                            now + (b - a),
                            now - (b - a),
                            now * b / a,
                            now + (b - a) / part,
                            now - (b - a) / part,
                            now + (b - a) * part};
    NumberType type = parameter_lane_type(subject, pin.parameter, pin.lane);
    pin.values[0] = neighbour(type, tries[draw(search, G_N_ELEMENTS(tries))],
                              draw(search, 2) ? 0 : (int)draw(search, 3) - 1);
    if (is_buffer && draw(search, 2)) {
        pin.count = 4;
        pin.values[1] = neighbour(type, pin.values[0], -1);
        pin.values[2] = neighbour(type, pin.values[0], 1);
        pin.values[3] =
            draw_value(inference, type, subject->hints->parameters[pin.parameter].steers);
    }
    pin_fitting(subject, recipe, pin);
    if (pin.count == 1 &&
        !(inference->prober.changes->models[goal->version]->seen[goal->step] & RELATION_EQUAL))
        search->chase = (Chase){goal->version, goal->step, *recipe, pin, .runs = 1};
}

// After a run: picks the chase's next value, or ends it.
static void follow_chase(Inference *inference, bool ran)
{
    Chase *chase = &inference->search->chase;
    const Model *model = inference->prober.changes->models[chase->version];
    if (!chase->runs || !ran || !model->fresh[chase->step] || chase->runs == CHASE_RUNS) {
        chase->runs = 0;
        return;
    }
    Approach approach = g_array_index(model->approaches, Approach, model->approach_of[chase->step]);
    Number *x = chase->values, *gap = chase->gaps;
    x[0] = x[1];
    gap[0] = gap[1];
    x[1] = chase->pin.values[0];
    gap[1] = approach.a - approach.b;
    Number next =
        chase->runs++ == 1 ? x[1] + 16 : x[1] - gap[1] * (x[1] - x[0]) / (gap[1] - gap[0]);
    bool is_real = number_is_real(
        parameter_lane_type(subject_of(inference), chase->pin.parameter, chase->pin.lane));
    chase->pin.values[0] = is_real ? next : roundl(next);
    pin_fitting(subject_of(inference), &chase->recipe, chase->pin);
    chase->runs = gap[1] != 0 && isfinite(next) ? chase->runs : 0;
}

// A change that needs a certain mode or size to run at all must still meet every kind of data.
static Recipe draw_opener(Inference *inference)
{
    Search *search = inference->search;
    Recipe recipe =
        g_array_index(inference->openers, Recipe, draw(search, inference->openers->len));
    recipe.salt = search->attempts;
    recipe.data = (DataRule)draw(search, DATA_RULES);
    if (draw(search, 2))
        vary(inference, &recipe);
    return recipe;
}

static Recipe draw_recipe(Inference *inference)
{
    Search *search = inference->search;
    if (search->chase.runs)
        return search->chase.recipe;
    if (inference->openers->len > 0 && draw(search, 3) == 0)
        return draw_opener(inference);
    const Goal *goal = draw(search, 2) ? draw_goal(inference) : NULL;
    Recipe recipe =
        goal ? *goal->recipe
             : g_array_index(inference->corpus, Recipe, draw(search, inference->corpus->len));
    if (goal)
        approach_goal(inference, goal, &recipe);
    else
        recipe.salt = search->attempts;
    for (unsigned count = goal ? !search->chase.runs && !draw(search, 4) : 1 + draw(search, 4);
         count > 0; count--)
        vary(inference, &recipe);
    return recipe;
}

static bool saw_news(const Changes *changes)
{
    for (int version = 0; version < VERSION_COUNT; version++)
        if (changes->models[version] && model_saw_news(changes->models[version]))
            return true;
    return false;
}

static void attempt(Inference *inference, GPtrArray *specs)
{
    Search *search = inference->search;
    Prober *prober = &inference->prober;
    Recipe recipe = draw_recipe(inference);
    g_autofree char *label = g_strdup_printf("search-%u", ++search->attempts);
    g_autofree char *name = launch_name(inference, label);
    lab_progress(prober->lab, "inferring the launch [%s]", name);
    bool is_clean = is_untried(inference, &recipe) &&
                    measure_by_model(prober, &recipe, name, inference->counts);
    g_autoptr(LaunchSpec) spec =
        is_clean ? probe_second(prober, &recipe, name, inference->counts) : NULL;
    follow_chase(inference, is_clean);
    if (!is_clean)
        return;
    bool is_modelled = spec->provenance.is_modelled;
    unsigned plain = prober->lab->device                    ? PLAIN_LAUNCHES
                     : prober->run.steps < BRIEF_STEPS / 50 ? PLAIN_LAUNCHES / 4
                                                            : 0;
    bool is_cheap = spec->provenance.skips_oclgrind && prober->is_edit &&
                    search->launches < plain && prober->run.wrote;
    bool is_promising = is_modelled && spec->provenance.models_differ && !is_cheap &&
                        search->differing++ < DIFFERING_LAUNCHES;
    if (!is_cheap && !is_promising && !saw_news(prober->changes) &&
        (!is_modelled || prober->changes->is_approximate || spec->provenance.skips_oclgrind)) {
        search_note_run(inference, &recipe);
        return;
    }
    if (!is_modelled) {
        g_clear_pointer(&spec, spec_free);
        if (!measure(inference, &recipe, name))
            return;
        spec = probe_second(prober, &recipe, name, inference->counts);
    }
    search->launches++;
    accept_launch(inference, specs, &recipe, g_steal_pointer(&spec));
}

bool inference_can_search(const Inference *inference)
{
    const Prober *prober = &inference->prober;
    const Search *search = inference->search;
    if (!search || !prober->changes->models[VERSION_ORIGINAL] || inference->corpus->len == 0 ||
        subject_of(inference)->signature->count == 0 || search->launches >= LAUNCH_LIMIT ||
        inference->was_late)
        return false;
    guint64 steps = search->attempts ? prober->steps - search->first_step : 0;
    if (prober->is_edit && changes_are_missed(prober->changes, true))
        return search->attempts < MOST_ATTEMPTS && steps < MOST_STEPS;
    return search->attempts < (prober->is_edit ? EDIT_ATTEMPTS : USUAL_ATTEMPTS) &&
           steps < USUAL_STEPS;
}

void infer_search(Inference *inference, GPtrArray *specs)
{
    Search *search = search_of(inference);
    if (search->attempts == 0)
        search->first_step = inference->prober.steps;
    for (unsigned i = 0; i < BATCH && inference_can_search(inference); i++) {
        // Most attempts are brief, so that there can be many.
        Prober *prober = &inference->prober;
        guint64 usual = prober->step_limit;
        prober->step_limit = i ? MIN(usual, MAX(BRIEF_STEPS, 3 * inference->least_steps)) : usual;
        attempt(inference, specs);
        prober->step_limit = usual;
        inference->was_late = now_ms() > inference->prober.deadline_ms;
    }
}
