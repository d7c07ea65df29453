// Searches for the first launches on which the original runs cleanly, called bases, which every
// later stage varies. Also checks each variation, and hands it out as a LaunchSpec.
#include "runtime/infer/inference.h"

#include <math.h>
#include <string.h>

enum { BASE_LIMIT = 2, MODEL_DRAWS = 40, TRIAL_DISTANCE = 2 };

// In steps of the model, which takes some 50 million a second, and Oclgrind half a million.
enum {
    FIRST_STEP_LIMIT = 20 << 20,
    BASE_SEARCH_STEPS = 40 << 20,
    USUAL_STEP_LIMIT = 2 << 20,
    SIMULATED_STEP_LIMIT = 150 << 10, // where every launch needs Oclgrind
    SIMULATED_STEPS = 100 << 10,      // else in all, beyond the launches that need Oclgrind
    LAUNCH_OVERHEAD_STEPS = 2 << 10,
};

const Subject *subject_of(const Inference *inference)
{
    return &inference->prober.subject;
}

Recipe base_at(const Inference *inference, unsigned index, unsigned length)
{
    Recipe recipe = g_array_index(inference->bases, Recipe, index % inference->bases->len);
    recipe.length = length;
    return recipe;
}

bool inference_is_late(const Inference *inference)
{
    return inference->was_late;
}

bool measure(Inference *inference, const Recipe *recipe, const char *name)
{
    Prober *prober = &inference->prober;
    // However short the budget, one recipe is tried.
    if (inference->has_measured && now_ms() > prober->deadline_ms) {
        inference->was_late = true;
        return prober_reject(prober, FAULT_TOO_LONG, "the budget ran out");
    }
    inference->has_measured = true;
    lab_progress(prober->lab, "inferring the launch [%s]", name);
    bool was_exact = prober->is_exact;
    bool measured = measure_footprint(prober, recipe, name, inference->counts);

    // Once a recipe has worked, Oclgrind failing on a variation only rules out the variation.
    if (was_exact && inference->bases->len > 0)
        prober->is_exact = true;
    return measured;
}

char *launch_name(const Inference *inference, const char *label)
{
    const Subject *subject = subject_of(inference);
    return g_strjoin(".",
                     subject->given.spec ? subject->given.spec->name : subject->signature->kernel,
                     label, NULL);
}

// Many kernels ignore what a variation varies.
static char *recipe_text(const Inference *inference, const Recipe *recipe)
{
    g_autofree size_t *none = g_new0(size_t, subject_of(inference)->signature->count + 1);
    g_autoptr(LaunchSpec) unsized = recipe_spec(subject_of(inference), recipe, "", none);
    return spec_format(unsized);
}

bool is_untried(Inference *inference, const Recipe *recipe)
{
    g_autofree char *text = recipe_text(inference, recipe);
    return !g_hash_table_contains(inference->tried, text) &&
           g_hash_table_insert(inference->tried, g_steal_pointer(&text), NULL);
}

// Oclgrind is slow, so it gets the first launches, those that the models hold against the second
// version, and as many short ones as its share allows. It also spares the device from building a
// wrapper to move pointers.
static void choose_devices(Inference *inference, const Recipe *recipe, Provenance *provenance)
{
    guint64 cost = provenance->steps + LAUNCH_OVERHEAD_STEPS;
    bool is_moved = recipe->skew || recipe->alias_shift;
    provenance->skips_device =
        is_moved && inference->prober.is_edit && provenance->steps <= SIMULATED_STEP_LIMIT;
    bool fits = cost <= SIMULATED_STEPS / 4 && inference->simulated_steps + cost <= SIMULATED_STEPS;
    if (provenance->skips_device || fits || inference->corpus->len == 0)
        provenance->skips_oclgrind = false;
    if (!provenance->skips_oclgrind)
        inference->simulated_steps += cost;
}

void accept_launch(Inference *inference, GPtrArray *specs, const Recipe *recipe, LaunchSpec *spec)
{
    choose_devices(inference, recipe, &spec->provenance);
    inference->tested |= inference->prober.run.tested;
    if (!recipe->skew && recipe->alias == NO_PARAMETER) {
        g_array_append_val(inference->corpus, *recipe);
        if (inference->prober.is_edit && changes_saw_news(inference->prober.changes))
            g_array_append_val(inference->openers, *recipe);
    }
    spec->provenance.run = changes_keep_run(inference->prober.changes);
    search_note_run(inference, recipe);
    if (!inference->only || g_str_equal(spec->name, inference->only))
        g_ptr_array_add(specs, spec);
    else
        spec_free(spec);
}

bool offer(Inference *inference, GPtrArray *specs, const Recipe *recipe, const char *label, ...)
{
    va_list arguments;
    va_start(arguments, label);
    g_autofree char *suffix = g_strdup_vprintf(label, arguments);
    va_end(arguments);
    g_autofree char *name = launch_name(inference, suffix);
    // The model's search depends on all that came before; trial runs need not be repeated.
    if (inference->only && !prober_model(&inference->prober) && !g_str_equal(name, inference->only))
        return false;
    g_autofree char *text = recipe_text(inference, recipe);
    gpointer worked = NULL;
    if (g_hash_table_lookup_extended(inference->tried, text, NULL, &worked))
        return worked;
    bool is_clean = measure(inference, recipe, name);
    if (is_clean)
        accept_launch(inference, specs, recipe,
                      probe_second(&inference->prober, recipe, name, inference->counts));
    g_hash_table_insert(inference->tried, g_steal_pointer(&text), is_clean ? inference : NULL);
    return is_clean;
}

static bool has_base_of(const Inference *inference, const Shape *shape)
{
    for (unsigned i = 0; i < inference->bases->len; i++)
        if (memcmp(g_array_index(inference->bases, Recipe, i).shape.local, shape->local,
                   sizeof shape->local) == 0)
            return true;
    return false;
}

// Where nothing tells of a race or a wild access, the safest rules come first.
static Recipe candidate(const Inference *inference, unsigned shape, unsigned scalars, unsigned data,
                        unsigned length)
{
    const Subject *subject = subject_of(inference);
    bool is_blind = !inference->prober.is_exact &&
                    (!prober_model(&inference->prober) || inference->prober.run.is_approximate);
    if (is_blind && subject->hints->dimensions > 1 && scalars <= SCALARS_SQUARE)
        scalars = SCALARS_SQUARE - scalars;
    if (!subject_has_steering_data(subject))
        data = data ? DATA_UNIT : DATA_FULL;
    else if (is_blind)
        data = MAX(data, DATA_INDICES);
    return recipe_new(g_array_index(inference->shapes, Shape, shape), length, scalars,
                      (DataRule)data);
}

// What the search for bases has met on its way.
typedef struct {
    GArray *idle; // of Recipe: clean ones that write nothing, as a last resort
    FaultKind fault;
    char *rejection; // the most telling
    Recipe faulty;
    bool met_only_limits;
} Attempts;

static void note_rejection(const Prober *prober, const Recipe *recipe, Attempts *attempts)
{
    attempts->met_only_limits = attempts->met_only_limits && prober->fault == FAULT_TOO_LONG;
    if (attempts->rejection && prober->fault <= attempts->fault)
        return;
    g_free(attempts->rejection);
    attempts->rejection = g_strdup(prober->rejection);
    attempts->fault = prober->fault;
    attempts->faulty = *recipe;
}

// Every variation starts from a base, so a shorter one saves much time.
static void add_base(Inference *inference, Recipe recipe, const char *name)
{
    const Prober *prober = &inference->prober;
    Recipe shorter = recipe;
    shorter.length = SHORT_LENGTH;
    bool is_slow = prober->run.steps > SIMULATED_STEPS && recipe.length > SHORT_LENGTH;
    if (is_slow && measure(inference, &shorter, name) && prober->wrote)
        recipe = shorter;
    g_array_append_val(inference->bases, recipe);
}

static void try_base(Inference *inference, Recipe recipe, Attempts *attempts)
{
    g_autofree char *label = g_strdup_printf("first-%u", inference->bases->len + 1);
    g_autofree char *name = launch_name(inference, label);
    if (has_base_of(inference, &recipe.shape))
        return;
    if (!measure(inference, &recipe, name))
        note_rejection(&inference->prober, &recipe, attempts);
    else if (!inference->prober.wrote)
        g_array_append_val(attempts->idle, recipe);
    else
        add_base(inference, recipe, name);
}

// Tries each recipe whose choices are, in all, `distance` places down their lists.
static void search_at(Inference *inference, unsigned distance, Attempts *attempts)
{
    static const unsigned lengths[] = {FIRST_LENGTH, SHORT_LENGTH, 16};
    const Subject *subject = subject_of(inference);
    Prober *prober = &inference->prober;
    guint64 step_limit = prober->steps + BASE_SEARCH_STEPS / 8;
    unsigned draws = prober_model(prober) ? MODEL_DRAWS : DRAWS;
    unsigned rules =
        subject_steering_scalars(subject) > 0 ? SCALARS_DRAWN + draws : SCALARS_SQUARE + 1;
    unsigned datas = subject_has_steering_data(subject) ? DATA_UNIT + 1 : 2;
    unsigned each_shape = rules * datas * G_N_ELEMENTS(lengths);
    for (unsigned number = 0; number < inference->shapes->len * each_shape; number++) {
        unsigned data = number % datas;
        unsigned rule = number / datas % rules;
        unsigned length = number / datas / rules % G_N_ELEMENTS(lengths);
        unsigned shape = number / each_shape;
        if (shape + rule + data + length != distance || inference->bases->len == BASE_LIMIT ||
            (prober->steps > step_limit && distance > 1))
            continue;
        try_base(inference, candidate(inference, shape, rule, data, lengths[length]), attempts);
    }
}

static void search_bases(Inference *inference, unsigned last, Attempts *attempts)
{
    Prober *prober = &inference->prober;
    guint64 step_limit = prober->steps + BASE_SEARCH_STEPS;
    bool was_exact = prober->is_exact;
    for (unsigned distance = 0;
         distance <= last && !inference->was_late && prober->steps < step_limit; distance++) {
        search_at(inference, distance, attempts);
        if (was_exact != prober->is_exact) {
            g_array_set_size(inference->bases, 0);
            search_bases(inference, last, attempts);
            return;
        }
        if (inference->bases->len > 0)
            last = MIN(last, distance + 2);
    }
    // Large groups that do not suit the kernel may have used up the steps before others had a turn.
    bool was_cut_short = prober->steps >= step_limit;
    for (unsigned shape = 0; was_cut_short && shape < inference->shapes->len &&
                             inference->bases->len == 0 && !inference->was_late;
         shape++)
        try_base(inference, candidate(inference, shape, SCALARS_EQUAL, DATA_INDICES, SHORT_LENGTH),
                 attempts);
}

static bool has_real_groups(const Inference *inference)
{
    for (unsigned i = 0; i < inference->bases->len; i++)
        if (shape_group(&g_array_index(inference->bases, Recipe, i).shape) > 1)
            return true;
    return false;
}

static void find_bases(Inference *inference, Attempts *attempts)
{
    Prober *prober = &inference->prober;
    unsigned farthest = inference->shapes->len + SCALARS_DRAWN + MODEL_DRAWS + DATA_UNIT;
    if (!prober_model(prober)) {
        search_bases(inference, farthest, attempts);
        return;
    }
    // Groups of one avoid most doubts, and are no answer to them.
    bool wants_groups = subject_of(inference)->hints->uses_groups;
    for (; prober->lenience < LENIENCE_NO_MODEL; prober->lenience++) {
        g_array_set_size(inference->bases, 0);
        search_bases(inference, farthest, attempts);
        if (inference->bases->len &&
            (!wants_groups || has_real_groups(inference) || prober->lenience == LENIENCE_ODDITIES))
            return;
    }
    if (attempts->idle->len) {
        prober->lenience = LENIENCE_ODDITIES;
        return;
    }
    // The model may be wrong, so Oclgrind gets a few tries. It is far too slow for a kernel that
    // the model is.
    prober->is_exact = prober->is_exact && !(attempts->met_only_limits && prober->lab->device);
    if (prober->is_exact || attempts->met_only_limits)
        search_bases(inference, TRIAL_DISTANCE, attempts);
}

static int by_work_items(gconstpointer first, gconstpointer second)
{
    guint64 a = shape_items(&((const Recipe *)first)->shape);
    guint64 b = shape_items(&((const Recipe *)second)->shape);
    return (a > b) - (a < b);
}

static void explain_failure(Inference *inference, const Attempts *attempts, GError **error)
{
    Prober *prober = &inference->prober;
    const LaunchSpec *given = subject_of(inference)->given.spec;
    if (given && given->path && !prober->has_bound && prober->first_error) {
        g_propagate_error(error, g_steal_pointer(&prober->first_error));
        return;
    }
    prober->fault = attempts->fault;
    bool is_fault = attempts->fault > FAULT_TOO_LONG && prober->lab->second;
    g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_REFUSED,
                "no launch was found%s on which the original runs cleanly, so it needs a launch "
                "file (a try: %s%s%s)",
                inference->was_late ? ", within the budget," : "",
                attempts->rejection ? attempts->rejection : "its group is too large",
                is_fault ? "; " : "", is_fault ? second_fares(prober, &attempts->faulty) : "");
}

static bool has_finite_maths(const Source *source, const LaunchSpec *given)
{
    const Setting *more = given ? spec_find(given, "kernel.options") : NULL;
    g_autofree char *own = g_strjoinv(" ", source->options);
    g_autofree char *all = g_strjoin(" ", own, more ? more->value : NULL, NULL);
    return g_regex_match_simple(
        "-cl-(fast-relaxed-math|finite-math-only|unsafe-math|no-signed-zeros)", all, G_REGEX_RAW,
        0);
}

Inference *inference_start(const InferenceRequest *request, GError **error)
{
    Lab *lab = request->lab;
    g_autoptr(Inference) inference = g_new0(Inference, 1);
    Prober *prober = &inference->prober;
    *prober = (Prober){.lab = lab,
                       .subject = {request->signature, request->hints, given_read(request->given),
                                   has_finite_maths(lab->original, request->given)},
                       .changes = request->changes,
                       .second = request->second,
                       .is_edit = request->is_edit,
                       .lenience = request->distrusts_model ? LENIENCE_NO_MODEL : LENIENCE_NONE,
                       .step_limit = FIRST_STEP_LIMIT,
                       .deadline_ms = request->only ? INFINITY : request->deadline_ms,
                       .is_exact = lab->oclgrind};
    inference->only = request->only;
    inference->shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    inference->bases = g_array_new(FALSE, FALSE, sizeof(Recipe));
    inference->corpus = g_array_new(FALSE, FALSE, sizeof(Recipe));
    inference->openers = g_array_new(FALSE, FALSE, sizeof(Recipe));
    inference->tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    inference->counts = g_new0(size_t, request->signature->count + 1);
    list_shapes(inference);
    g_autoptr(GArray) idle = g_array_new(FALSE, FALSE, sizeof(Recipe));
    Attempts attempts = {.idle = idle, .met_only_limits = true};
    find_bases(inference, &attempts);
    if (inference->bases->len == 0)
        g_array_append_vals(inference->bases, idle->data, MIN(idle->len, 1));
    g_array_sort(inference->bases, by_work_items);
    if (inference->bases->len == 0)
        explain_failure(inference, &attempts, error);
    else if (prober->was_generous)
        lab_note(lab,
                 "Oclgrind did not measure the footprint of '%s', so its buffers are larger than "
                 "it needs, and an access too far may not show",
                 request->signature->kernel);
    g_free(attempts.rejection);
    return inference->bases->len ? g_steal_pointer(&inference) : NULL;
}

void inference_free(Inference *inference)
{
    g_clear_pointer(&inference->search, search_free);
    g_free(inference->doubt);
    g_free(inference->counts);
    g_hash_table_unref(inference->tried);
    g_array_unref(inference->openers);
    g_array_unref(inference->corpus);
    g_array_unref(inference->bases);
    g_array_unref(inference->shapes);
    g_clear_error(&inference->prober.first_error);
    g_free(inference->prober.rejection);
    g_free(inference);
}

void infer_first(Inference *inference, GPtrArray *specs)
{
    Prober *prober = &inference->prober;
    // The search may have used up the budget, and a launch that it found should still be run.
    double deadline_ms = prober->deadline_ms;
    prober->deadline_ms = INFINITY;
    inference->least_steps = G_MAXUINT32;
    for (unsigned i = 0; i < inference->bases->len; i++) {
        offer(inference, specs, &g_array_index(inference->bases, Recipe, i), "first-%u", i + 1);
        inference->least_steps = MIN(inference->least_steps, prober->run.steps);
    }
    prober->deadline_ms = deadline_ms;
    prober->step_limit =
        CLAMP(4 * inference->least_steps,
              prober->lab->device && prober_follows_second(prober) ? USUAL_STEP_LIMIT
                                                                   : SIMULATED_STEP_LIMIT,
              FIRST_STEP_LIMIT);
}
