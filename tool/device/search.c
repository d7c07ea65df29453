// Shapes come first, each in two groups; then every group for the best of them; then the choices
// for loops. Groups cost a run each, but shapes and loops cost a build.
#include "tool/device/search.h"

#include <math.h>
#include <string.h>

enum { FIRST_GROUPS = 2, BEST_SHAPES = 2, FINALISTS = 3 };

typedef struct {
    Source *source; // NULL if it could not be written
    GArray *kernels;
    char **loops; // the choices that its sites offer
} Rewrite;

typedef struct {
    Search *search;
    Circumstances circumstances;
    Target target;
} Searcher;

static void rewrite_free(void *data)
{
    Rewrite *rewrite = data;
    g_clear_pointer(&rewrite->source, source_free);
    g_clear_pointer(&rewrite->kernels, g_array_unref);
    g_strfreev(rewrite->loops);
    g_free(rewrite);
}

GHashTable *search_cache_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, rewrite_free);
}

void search_clear(Search *search)
{
    g_clear_pointer(&search->attempts, g_ptr_array_unref);
    g_clear_pointer(&search->variant_name, g_free);
    g_clear_pointer(&search->launch, launch_free);
}

static char **list_choices(const RewriteResult *result)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < result->sites->len; i++)
        for (char **name = ((const Site *)result->sites->pdata[i])->candidates; *name; name++)
            if (strlen(*name) < LOOPS_NAME_SIZE &&
                !g_ptr_array_find_with_equal_func(names, *name, g_str_equal, NULL))
                g_ptr_array_add(names, *name);
    if (names->len)
        g_ptr_array_insert(names, 0, "on"); // no site's own, so each takes its usual one
    g_ptr_array_add(names, NULL);
    return g_strdupv((char **)names->pdata);
}

static const Rewrite *find_rewrite(const Search *search, const VariantRequest *variant,
                                   const char *loops)
{
    g_autofree char *name = variant ? variant_format(variant) : NULL;
    g_autofree char *choice = g_strconcat(EVERY_SITE "=", loops, NULL);
    g_autofree char *options = g_strjoinv(" ", (char **)search->request.compiler_options);
    g_autofree char *key = g_strjoin("\n", options, choice, name, NULL);
    Rewrite *rewrite = g_hash_table_lookup(search->rewrites, key);
    if (rewrite)
        return rewrite;
    rewrite = g_new0(Rewrite, 1);
    g_hash_table_insert(search->rewrites, g_steal_pointer(&key), rewrite);
    RewriteRequest request = search->request;
    const char *const choices[] = {choice, NULL};
    request.controls_launches = true;
    request.variants = variant;
    request.variant_count = variant != NULL;
    request.fast_everywhere |= *loops != '\0';
    request.choices = *loops ? choices : request.choices;
    g_autoptr(RewriteResult) result = rewriter_run(&request);
    if (!result || !result->output || (variant && !result->kernels->len))
        return rewrite;
    const Source *original = search->lab->original;
    rewrite->source = source_new(original->path, result->output->str, original->options);
    rewrite->kernels = g_array_ref(result->kernels);
    rewrite->loops = list_choices(result);
    return rewrite;
}

static bool needs_variant(const Search *search, const Plan *plan, const Grid *host)
{
    return search->has_traits && plan_needs_variant(plan, &search->traits, host);
}

static const Rewrite *rewrite_for(const Searcher *searcher, const Plan *plan)
{
    const Search *search = searcher->search;
    const Grid *host = &searcher->circumstances.grid;
    if (!needs_variant(search, plan, host))
        return find_rewrite(search, NULL, plan->loops);
    VariantRequest variant = plan_variant(plan, &search->traits, host, search->form);
    return find_rewrite(search, &variant, plan->loops);
}

bool plan_divides(const Plan *plan, const Grid *host)
{
    const LaunchShape *shape = &plan->shape;
    for (int i = 0; i < MAX_DIMENSIONS; i++)
        if (host->global[shape_host_dimension(shape, i)] %
            ((size_t)(i < 2 ? shape->lanes[i] : 1) * MAX(plan->group[i], 1)))
            return false;
    return true;
}

static Entrant entrant_for(const Searcher *searcher, const Plan *plan, const Source *source,
                           const Launch *launch)
{
    const Search *search = searcher->search;
    Entrant entrant = {source, *launch};
    Grid host = grid_completed(launch->grid);
    bool is_added = search->form == HOST_IN_ARGUMENT && needs_variant(search, plan, &host);
    if (search->form != HOST_LAUNCH_KEPT)
        entrant.launch.grid = plan_grid(plan, &host, is_added);
    for (int i = 0; search->form == HOST_LAUNCH_DIVIDED && i < MAX_DIMENSIONS; i++)
        entrant.launch.grid.offset[i] = host.offset[shape_host_dimension(&plan->shape, i)];
    if (is_added) {
        entrant.launch.kernel = search->variant_name;
        entrant.launch.passed_count++;
    }
    return entrant;
}

static bool is_over(Search *search)
{
    // The verdict needs a run of the original, and a duel.
    double reserve = search->original_ms + (search->usual ? 2 * search->usual->ms : 0);
    search->is_cut_short |= contest_is_interrupted() || now_ms() + reserve > search->deadline;
    return search->is_cut_short;
}

static Attempt *attempt(Searcher *searcher, Plan plan)
{
    Search *search = searcher->search;
    for (guint i = 0; i < search->attempts->len; i++)
        if (plan_equal(&((Attempt *)search->attempts->pdata[i])->plan, &plan))
            return search->attempts->pdata[i];
    if (search->usual && is_over(search))
        return NULL;
    g_autofree char *words = plan_describe(&plan);
    lab_progress(search->lab, "%s: trying %s", search->launch->kernel, words);
    const Rewrite *rewrite = rewrite_for(searcher, &plan);
    if (!rewrite->source || (shape_lanes(&plan.shape) > 1 &&
                             !words_fit(&plan.shape, (KernelTraits *)(void *)rewrite->kernels->data,
                                        1, &searcher->circumstances)))
        return NULL;
    Attempt *made = g_new0(Attempt, 1);
    *made =
        (Attempt){plan, entrant_for(searcher, &plan, rewrite->source, search->launch), INFINITY};
    g_ptr_array_add(search->attempts, made);
    if (!entrant_time(search->lab, &made->entrant, &made->ms, NULL))
        made->ms = INFINITY;
    return made;
}

static void try_groups(Searcher *searcher, LaunchShape shape, guint limit)
{
    const Search *search = searcher->search;
    const Grid *host = &searcher->circumstances.grid;
    bool is_plain = shape_equal(&shape, &PLAIN_SHAPE);
    if (search->form != HOST_IN_ARGUMENT)
        shape.step = 1;
    if (search->form == HOST_LAUNCH_KEPT && !is_plain && !shape.first)
        attempt(searcher, (Plan){.shape = shape});
    if (search->form == HOST_LAUNCH_KEPT || (is_plain && !searcher->target.may_regroup))
        return;
    g_autoptr(GArray) plans = candidate_groups(shape, host, &searcher->target);
    for (guint i = 0, tried = 0; i < plans->len && tried < limit; i++) {
        const Plan *plan = &g_array_index(plans, Plan, i);
        if (search->form == HOST_IN_ARGUMENT || plan_divides(plan, host))
            tried += attempt(searcher, *plan) != NULL;
    }
}

static int fastest_first(const void *first, const void *second)
{
    double a = (*(Attempt *const *)first)->ms, b = (*(Attempt *const *)second)->ms;
    return (a > b) - (a < b);
}

static GPtrArray *ranking(const Search *search)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, search->attempts, NULL, NULL);
    g_ptr_array_sort(sorted, fastest_first);
    return sorted;
}

static void try_shapes(Searcher *searcher)
{
    Search *search = searcher->search;
    // Starting groups is then no cheaper, so only shared loads can pay.
    if (search->form == HOST_LAUNCH_KEPT && !search->traits.tiles)
        return;
    g_autoptr(GArray) shapes =
        candidate_shapes(&search->traits, &searcher->circumstances, &searcher->target);
    double deadline = search->deadline;
    search->deadline -= 0.4 * (deadline - now_ms()); // leaves time for groups and loops
    for (guint i = 0; i < shapes->len; i++)
        try_groups(searcher, g_array_index(shapes, LaunchShape, i), FIRST_GROUPS);
    bool was_cut_short = search->is_cut_short;
    search->deadline = deadline;
    search->is_cut_short = false;
    g_autoptr(GPtrArray) sorted = ranking(search);
    for (guint i = 0, tried = 0; i < sorted->len && tried < BEST_SHAPES; i++) {
        guint before = search->attempts->len;
        try_groups(searcher, ((Attempt *)sorted->pdata[i])->plan.shape, G_MAXUINT);
        tried += search->attempts->len > before;
    }
    search->is_cut_short |= was_cut_short;
}

// A compiler unrolls little, and not at all a loop that lanes have made long. A launch with few
// work-items then waits for each load. Starts from the best plan with one lane, or with several.
static void try_unrolling(Searcher *searcher, bool has_lanes)
{
    g_autoptr(GPtrArray) sorted = ranking(searcher->search);
    const Attempt *best = NULL;
    for (guint i = 0; !best && i < sorted->len; i++) {
        const Attempt *other = sorted->pdata[i];
        if ((shape_lanes(&other->plan.shape) > 1) == has_lanes && other->plan.group[0])
            best = other;
    }
    if (!best || !searcher->search->traits.has_loops ||
        best->ms > 1.25 * ((const Attempt *)sorted->pdata[0])->ms)
        return;
    Plan plan = best->plan;
    for (plan.shape.unroll = 4; plan.shape.unroll <= 16; plan.shape.unroll *= 2)
        attempt(searcher, plan);
}

static void try_loops(Searcher *searcher)
{
    g_autoptr(GPtrArray) sorted = ranking(searcher->search);
    Plan plan = ((Attempt *)sorted->pdata[0])->plan;
    const Source *usual = ((Attempt *)sorted->pdata[0])->entrant.source;
    for (char **loops = rewrite_for(searcher, &plan)->loops; loops && *loops; loops++) {
        g_strlcpy(plan.loops, *loops, sizeof plan.loops);
        if (usual && (searcher->target.is_cpu || !g_str_equal(*loops, "on")))
            attempt(searcher, plan);
    }
    // The best groups for one form of a loop need not be those for another.
    g_autoptr(GPtrArray) again = ranking(searcher->search);
    plan = ((Attempt *)again->pdata[0])->plan;
    for (guint i = 0; *plan.loops && i < sorted->len; i++) {
        const Plan *other = &((Attempt *)sorted->pdata[i])->plan;
        memcpy(plan.group, other->group, sizeof plan.group);
        if (shape_equal(&other->shape, &plan.shape))
            attempt(searcher, plan);
    }
}

// A launch that the plan does not divide, or that has other groups than a variant was written for,
// is one that the host may no longer make.
static char *difference_on_checks(const Searcher *searcher, const Attempt *finalist)
{
    const Search *search = searcher->search;
    for (guint i = 0; search->checks && i < search->checks->len; i++) {
        const Launch *launch = search->checks->pdata[i];
        Grid host = grid_completed(launch->grid);
        Plan plan = finalist->plan;
        if (search->form == HOST_LAUNCH_DIVIDED && plan_changes_launch(&plan)) {
            plan.group[0] = plan.group[1] = plan.group[2] = 1;
            if (!plan_divides(&plan, &host) || host.dimensions != search->launch->grid.dimensions ||
                (search->traits.asks_groups &&
                 memcmp(host.local, searcher->circumstances.grid.local, sizeof host.local) != 0))
                continue;
        }
        Entrant original = {search->lab->original, *launch};
        Entrant other = entrant_for(searcher, &plan, finalist->entrant.source, launch);
        g_autofree char *difference = entrant_difference(search->lab, &original, &other);
        if (difference && !g_str_equal(difference, NOTHING_TO_COMPARE))
            return g_strdup_printf("[%s]: %s", launch->name, difference);
    }
    return NULL;
}

static void pick_winner(Searcher *searcher, Attempt *usual, const Entrant *original)
{
    Search *search = searcher->search;
    g_autoptr(GPtrArray) sorted = ranking(search);
    search->winner = usual;
    for (guint i = 0; i < MIN(sorted->len, FINALISTS) && sorted->pdata[i] != usual; i++) {
        Attempt *finalist = sorted->pdata[i];
        lab_progress(search->lab, "%s: checking the winner", search->launch->kernel);
        bool has_time = duel_fits(finalist->ms, usual->ms, search->deadline);
        if (isfinite(usual->ms) &&
            !(has_time && entrant_beats(search->lab, &finalist->entrant, &finalist->ms,
                                        &usual->entrant, &usual->ms))) {
            search->is_cut_short |= !has_time || contest_is_interrupted();
            return;
        }
        g_autofree char *difference = entrant_difference(search->lab, original, &finalist->entrant);
        difference = difference ? difference : difference_on_checks(searcher, finalist);
        if (!difference) {
            search->winner = finalist;
            return;
        }
        g_autofree char *words = plan_describe(&finalist->plan);
        lab_note(search->lab, "'%s' cannot run with %s: %s", search->launch->kernel, words,
                 difference);
        finalist->ms = INFINITY;
    }
}

// Loaded with the others, though only a variant is given it.
static void add_host_argument(Launch *launch)
{
    guint32 words[HOST_ARGUMENT_WORDS];
    Grid host = grid_completed(launch->grid);
    host_argument(&host, words);
    unsigned index = launch->count++;
    launch->arguments = g_renew(Argument, launch->arguments, launch->count);
    launch->data = g_renew(GBytes *, launch->data, launch->count);
    launch->passed = g_renew(unsigned, launch->passed, launch->count + 1);
    launch->arguments[index] = (Argument){.parameter.kind = PARAMETER_VALUE,
                                          .fill.kind = FILL_DATA,
                                          .size = sizeof words,
                                          .owner = index,
                                          .compared_with = -1};
    launch->data[index] = g_bytes_new(words, sizeof words);
    launch->passed[launch->passed_count] = index;
}

static Searcher searcher_new(Search *search)
{
    const DeviceInfo *device = runner_device(lab_runner(search->lab));
    const Launch *launch = search->launch;
    g_autofree char *options = g_strjoinv(" ", (char **)search->request.compiler_options);
    Searcher searcher = {.search = search,
                         .circumstances = {.grid = grid_completed(launch->grid),
                                           .is_distinct = search->form == HOST_IN_ARGUMENT &&
                                                          !search->traits.has_images},
                         .target = {.is_measured = platform_is_measured(device->platform),
                                    .is_cpu = device->kind != DEVICE_GPU,
                                    .compute_units = device->compute_units,
                                    .largest_group = device->largest_group,
                                    .may_regroup = search->request.passes & PASS_BIT(PASS_REGROUP),
                                    .may_coarsen = search->request.passes & PASS_BIT(PASS_COARSEN),
                                    .relaxes_floats = options_relax_floats(options)}};
    memcpy(searcher.target.largest_sizes, device->largest_sizes, sizeof device->largest_sizes);
    for (unsigned i = 0; i < MIN(launch->passed_count, PARAMETER_LIMIT); i++) {
        const Argument *argument = &launch->arguments[i];
        searcher.circumstances.is_distinct &= argument->fill.kind != FILL_SAME;
        searcher.circumstances.multiples[i] =
            parameter_is_integer(&argument->parameter)
                ? multiple_of_bytes(g_bytes_get_data(launch->data[i], NULL), argument->size)
                : multiple_of_bytes(&argument->shift, sizeof argument->shift);
    }
    return searcher;
}

bool search_run(Search *search, Launch *launch, GError **error)
{
    search->launch = launch;
    search->variant_name = g_strconcat(VARIANT_PREFIX, launch->kernel, NULL);
    search->attempts = g_ptr_array_new_with_free_func(g_free);
    const Rewrite *plain = find_rewrite(search, NULL, "");
    if (!plain->source)
        return FAIL(error, RUNTIME_ERROR_REFUSED, "it could not be rewritten");
    Grid host = grid_completed(launch->grid);
    for (guint i = 0; i < plain->kernels->len && !search->has_traits; i++) {
        search->traits = g_array_index(plain->kernels, KernelTraits, i);
        search->has_traits = g_str_equal(search->traits.name, launch->kernel) &&
                             grid_may_change(&host, &search->traits);
    }
    Searcher searcher = searcher_new(search);
    if (search->form == HOST_IN_ARGUMENT)
        add_host_argument(launch);
    Entrant original = {search->lab->original, *launch};
    if (!entrant_time(search->lab, &original, &search->original_ms, error))
        return false;

    bool has_model = search->has_traits && search->form == HOST_IN_ARGUMENT;
    Attempt *usual =
        has_model ? attempt(&searcher,
                            sure_plan(&search->traits, &searcher.circumstances, &searcher.target))
                  : NULL;
    search->usual = usual = usual ? usual : attempt(&searcher, PLAIN_PLAN);
    attempt(&searcher, PLAIN_PLAN);
    if (search->has_traits)
        try_shapes(&searcher);
    try_unrolling(&searcher, true);
    try_unrolling(&searcher, false);
    try_loops(&searcher);
    if (*plain->loops && search->original_ms < usual->ms)
        attempt(&searcher, (Plan){.shape = PLAIN_SHAPE, .loops = "off"});
    pick_winner(&searcher, usual, &original);
    // The first times were taken on a cold device.
    if (search->original_ms < 1 && !contest_is_interrupted())
        entrant_time(search->lab, &original, &search->original_ms, NULL);
    if (search->winner == usual && plan_equal(&usual->plan, &PLAIN_PLAN) &&
        g_str_equal(usual->entrant.source->digest, original.source->digest))
        usual->ms = search->original_ms;
    else if (search->winner == usual && usual->ms < 1)
        entrant_time(search->lab, &usual->entrant, &usual->ms, NULL);
    return true;
}
