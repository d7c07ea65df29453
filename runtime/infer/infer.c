#include "runtime/infer/infer.h"

#include "runtime/infer/footprint.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_LENGTH = 19,
    SHORT_LENGTH = 3,
    WIDE_LENGTH = 67, // holds several 16-byte steps, a head and a tail
    SPEED_LENGTH = 256,
    SPEED_BYTES = 64 << 20,
    SPEED_ITEMS = 1 << 22,
    BASE_LIMIT = 2,
    DRAWS = 6,
    PIN_LIMIT = 12,
    OVERLAP_LIMIT = 3,
    LARGEST_GROUP = 1024,
};

// In seconds. A run on Oclgrind that takes longer than `slow_run` ends the growth of lengths.
static const double stage_budget = 20, slow_run = 0.25;

struct Inference {
    Prober prober;
    const char *only;
    double deadline_ms;
    GArray *shapes;       // of Shape, likeliest first
    GArray *bases;        // of Recipe: those found to work, each with a shape of its own
    GHashTable *tried;    // for the text of each recipe so far, whether it worked
    unsigned wide_length; // WIDE_LENGTH, if the kernel can take it
    size_t *counts;
};

static const Subject *subject_of(const Inference *inference)
{
    return &inference->prober.subject;
}

static Recipe base_at(const Inference *inference, unsigned index, unsigned length)
{
    Recipe recipe = g_array_index(inference->bases, Recipe, index % inference->bases->len);
    recipe.length = length;
    return recipe;
}

static void start_stage(Inference *inference)
{
    inference->deadline_ms = inference->only ? INFINITY : now_ms() + stage_budget * 1000;
}

static bool measure(Inference *inference, const Recipe *recipe, const char *name)
{
    Prober *prober = &inference->prober;
    if (now_ms() > inference->deadline_ms)
        return false;
    lab_progress(prober->lab, "inferring the launch [%s]", name);
    bool was_exact = prober->is_exact;
    bool measured = measure_footprint(prober, recipe, name, inference->counts);

    // Once a recipe has worked, Oclgrind failing on a variation only rules out the variation.
    if (was_exact && inference->bases->len > 0)
        prober->is_exact = true;
    return measured;
}

static G_GNUC_PRINTF(4, 5) bool offer(Inference *inference, GPtrArray *specs, const Recipe *recipe,
                                      const char *label, ...)
{
    va_list arguments;
    va_start(arguments, label);
    g_autofree char *suffix = g_strdup_vprintf(label, arguments);
    va_end(arguments);
    g_autofree char *name = g_strjoin(".", subject_of(inference)->signature->kernel, suffix, NULL);
    if (inference->only && strcmp(name, inference->only) != 0)
        return false;
    // Many kernels ignore what a variation varies.
    const Subject *subject = subject_of(inference);
    memset(inference->counts, 0, subject->signature->count * sizeof *inference->counts);
    g_autoptr(LaunchSpec) unsized = recipe_spec(subject, recipe, "", inference->counts);
    g_autofree char *text = spec_format(unsized);
    gpointer worked = NULL;
    if (g_hash_table_lookup_extended(inference->tried, text, NULL, &worked))
        return worked;
    if (measure(inference, recipe, name)) {
        worked = recipe_spec(subject, recipe, name, inference->counts);
        g_ptr_array_add(specs, worked);
    }
    g_hash_table_insert(inference->tried, g_steal_pointer(&text), worked ? inference : NULL);
    return worked;
}

static void add_shape(Inference *inference, size_t x, size_t y, size_t z, bool one_group)
{
    const Subject *subject = subject_of(inference);
    unsigned dimensions = subject->facts->dimensions;
    const size_t *required = subject->signature->limits.required_local;
    Shape shape = {.local = {x, dimensions > 1 ? y : 1, dimensions > 2 ? z : 1},
                   .groups = {1, 1, 1}};
    if (required[0])
        memcpy(shape.local, required, sizeof shape.local);
    size_t items = sizes_product(shape.local, MAX_DIMENSIONS);
    if (dimensions > 0 && !one_group) {
        shape.groups[0] = items == 1 ? 5 : items < 16 ? 3 : 2;
        shape.groups[1] = dimensions < 2 ? 1 : items == 1 ? 3 : items < 64 ? 2 : 1;
        shape.groups[2] = dimensions > 2 && items == 1 ? 2 : 1;
    }
    // A kernel that only one work-item at a time can run is racing, not verified.
    if ((dimensions > 0 && items * shape.groups[0] == 1) ||
        items > MIN(subject->signature->limits.largest_group, LARGEST_GROUP))
        return;
    for (unsigned i = 0; i < inference->shapes->len; i++) {
        const Shape *known = &g_array_index(inference->shapes, Shape, i);
        if (memcmp(known->local, shape.local, sizeof shape.local) == 0 &&
            known->groups[0] == shape.groups[0])
            return;
    }
    g_array_append_val(inference->shapes, shape);
}

static void list_shapes(Inference *inference)
{
    const KernelFacts *facts = subject_of(inference)->facts;
    if (!facts->uses_groups) {
        add_shape(inference, 1, 1, 1, false);
        if (facts->dimensions > 0)
            add_shape(inference, 4, 2, 1, false);
        return;
    }
    const GArray *hints = facts->group_sizes;
    for (unsigned i = 0; i < MIN(hints->len, 3); i++) {
        size_t size = (size_t)g_array_index(hints, gint64, i);
        add_shape(inference, size, size * size <= 256 ? size : 1, 1, false);
        if (facts->dimensions > 1 && i + 1 < hints->len)
            add_shape(inference, size, (size_t)g_array_index(hints, gint64, i + 1), 1, false);
    }
    add_shape(inference, 8, 4, 2, false);
    add_shape(inference, 5, 3, 1, false);
    add_shape(inference, facts->dimensions > 1 ? 16 : 64, 16, 1, false);
    add_shape(inference, 8, 8, 1, true);
    add_shape(inference, facts->dimensions > 1 ? 32 : 256, 8, 1, false);
    add_shape(inference, 1, 1, 1, false);
}

static bool has_base_of(const Inference *inference, const Shape *shape)
{
    for (unsigned i = 0; i < inference->bases->len; i++)
        if (memcmp(g_array_index(inference->bases, Recipe, i).shape.local, shape->local,
                   sizeof shape->local) == 0)
            return true;
    return false;
}

// Without Oclgrind nothing tells of a race or a wild access, so the safest rules come first.
static Recipe candidate(const Inference *inference, unsigned shape, unsigned scalars, unsigned data,
                        unsigned length)
{
    const Subject *subject = subject_of(inference);
    if (!inference->prober.is_exact && subject->facts->dimensions > 1 && scalars <= SCALARS_SQUARE)
        scalars = SCALARS_SQUARE - scalars;
    if (!inference->prober.is_exact && subject_has_steering_data(subject))
        data = MAX(data, DATA_INDICES);
    return recipe_new(g_array_index(inference->shapes, Shape, shape), length, scalars,
                      (DataRule)data);
}

static char *base_name(const Inference *inference)
{
    return g_strdup_printf("%s.first-%u", subject_of(inference)->signature->kernel,
                           inference->bases->len + 1);
}

// Tries each recipe whose choices are, in all, `distance` places down their lists. Keeps one that
// writes nothing in `idle`, as a last resort.
static void search_at(Inference *inference, unsigned distance, GArray *idle)
{
    const Subject *subject = subject_of(inference);
    unsigned scalars = subject_steering_scalars(subject);
    unsigned rules = scalars > 1 ? SCALARS_DRAWN + DRAWS : SCALARS_SQUARE + 1;
    unsigned datas = subject_has_steering_data(subject) ? DATA_TINY + 1 : 1;
    for (unsigned number = 0; number < inference->shapes->len * rules * datas * 2; number++) {
        unsigned data = number % datas;
        unsigned rule = number / datas % rules;
        unsigned is_short = number / datas / rules % 2;
        unsigned shape = number / datas / rules / 2;
        if (shape + rule + data + is_short != distance || inference->bases->len == BASE_LIMIT)
            continue;
        Recipe recipe =
            candidate(inference, shape, rule, data, is_short ? SHORT_LENGTH : FIRST_LENGTH);
        g_autofree char *name = base_name(inference);
        if (has_base_of(inference, &recipe.shape) || !measure(inference, &recipe, name))
            continue;
        g_array_append_val(inference->prober.wrote ? inference->bases : idle, recipe);
    }
}

static int by_work_items(gconstpointer first, gconstpointer second)
{
    guint64 a = shape_items(&((const Recipe *)first)->shape);
    guint64 b = shape_items(&((const Recipe *)second)->shape);
    return (a > b) - (a < b);
}

static void find_bases(Inference *inference)
{
    g_autoptr(GArray) idle = g_array_new(FALSE, FALSE, sizeof(Recipe));
    bool was_exact = inference->prober.is_exact;
    unsigned last = inference->shapes->len + SCALARS_DRAWN + DRAWS + DATA_TINY;
    inference->deadline_ms = now_ms() + stage_budget * 1000;
    for (unsigned distance = 0; distance <= last; distance++) {
        search_at(inference, distance, idle);
        if (was_exact != inference->prober.is_exact) {
            g_array_set_size(inference->bases, 0);
            find_bases(inference);
            return;
        }
        if (inference->bases->len > 0)
            last = MIN(last, distance + 2);
    }
    if (inference->bases->len == 0)
        g_array_append_vals(inference->bases, idle->data, MIN(idle->len, 1));
    g_array_sort(inference->bases, by_work_items);
}

Inference *inference_start(Lab *lab, const Signature *signature, const KernelFacts *facts,
                           const char *only, GError **error)
{
    g_autoptr(Inference) inference = g_new0(Inference, 1);
    inference->prober =
        (Prober){.lab = lab, .subject = {signature, facts}, .is_exact = lab->oclgrind};
    inference->only = only;
    inference->shapes = g_array_new(FALSE, FALSE, sizeof(Shape));
    inference->bases = g_array_new(FALSE, FALSE, sizeof(Recipe));
    inference->tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    inference->counts = g_new0(size_t, signature->count + 1);
    list_shapes(inference);
    find_bases(inference);
    if (inference->bases->len == 0) {
        const char *rejection = inference->prober.rejection;
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_REFUSED,
                    "no launch was found on which the original runs cleanly, so it needs a launch "
                    "file (the last try: %s)",
                    rejection ? rejection : "its group is too large");
        return NULL;
    }
    if (!inference->prober.is_exact)
        lab_note(lab,
                 "Oclgrind did not measure the footprint of '%s', so its buffers are larger "
                 "than it needs, and an access too far may not show",
                 signature->kernel);
    return g_steal_pointer(&inference);
}

void inference_free(Inference *inference)
{
    g_free(inference->counts);
    g_hash_table_unref(inference->tried);
    g_array_unref(inference->bases);
    g_array_unref(inference->shapes);
    g_free(inference->prober.rejection);
    g_free(inference);
}

void infer_first(Inference *inference, GPtrArray *specs)
{
    start_stage(inference);
    for (unsigned i = 0; i < inference->bases->len; i++)
        offer(inference, specs, &g_array_index(inference->bases, Recipe, i), "first-%u", i + 1);
}

// Short lengths take the recipes in turn; long ones prefer the first, which has fewest work-items.
static bool offer_length(Inference *inference, GPtrArray *specs, unsigned length)
{
    for (unsigned attempt = 0; attempt < inference->bases->len; attempt++) {
        Recipe recipe = base_at(inference, attempt + (length < FIRST_LENGTH ? length : 0), length);
        if (offer(inference, specs, &recipe, "length-%u", length))
            return true;
    }
    return false;
}

// The lengths rise, so once the kernel is slow, or has refused two, longer ones are no better.
static void sweep_lengths(Inference *inference, GPtrArray *specs, const unsigned *lengths,
                          unsigned count)
{
    unsigned known = g_array_index(inference->bases, Recipe, 0).length;
    for (unsigned i = 0, refusals = 0; i < count && (refusals < 2 || inference->only); i++) {
        if (!offer_length(inference, specs, lengths[i]))
            refusals += lengths[i] > known;
        else if (lengths[i] > FIRST_LENGTH && inference->prober.run_ms > slow_run * 1000)
            return;
    }
}

// Other variations start from a length that suits wide accesses, if the kernel can take one.
static Recipe wide_recipe(Inference *inference)
{
    Recipe recipe = base_at(inference, 0, WIDE_LENGTH);
    if (!inference->wide_length)
        inference->wide_length = measure(inference, &recipe, "wide")
                                     ? WIDE_LENGTH
                                     : g_array_index(inference->bases, Recipe, 0).length;
    recipe.length = inference->wide_length;
    return recipe;
}

static void sweep_values(Inference *inference, GPtrArray *specs)
{
    static const char *const data_labels[] = {"full-data", "index-data", "step-data",
                                              "tiny-data", "small-data", "large-data"};
    const Subject *subject = subject_of(inference);
    for (DataRule data = DATA_INDICES; data <= DATA_LARGE; data++) {
        Recipe recipe = wide_recipe(inference);
        recipe.data = data;
        if (data >= DATA_SMALL ||
            (inference->prober.is_exact && subject_has_steering_data(subject)))
            offer(inference, specs, &recipe, "%s", data_labels[data]);
    }
    if (!inference->prober.is_exact || subject_steering_scalars(subject) < 2)
        return;
    for (unsigned rule = SCALARS_RISING; rule <= SCALARS_LAST; rule++) {
        Recipe recipe = base_at(inference, 0, FIRST_LENGTH + 2);
        recipe.scalars = rule;
        offer(inference, specs, &recipe, "unequal-%u", rule - SCALARS_RISING + 1);
    }
}

// Values on both sides of each constant that the kernel compares a parameter with.
static void sweep_constants(Inference *inference, GPtrArray *specs)
{
    const Subject *subject = subject_of(inference);
    unsigned end = specs->len + PIN_LIMIT;
    for (unsigned rank = 0; rank < PIN_LIMIT; rank++) {
        for (unsigned i = 0; i < subject->signature->count && specs->len < end; i++) {
            const Parameter *parameter = &subject->signature->parameters[i];
            const ParameterFacts *facts = &subject->facts->parameters[i];
            if (rank >= facts->constants->len || (facts->steers && !inference->prober.is_exact))
                continue;
            Recipe recipe = g_array_index(inference->bases, Recipe, 0);
            recipe.pinned = (int)i;
            int reach = parameter_is_buffer(parameter) ? 0 : 1;
            for (int step = -reach; step <= reach; step++) {
                recipe.pin =
                    (gint64)((guint64)g_array_index(facts->constants, gint64, rank) + step);
                // A length below zero is a huge one to most kernels.
                if (!facts->steers || recipe.pin >= 0)
                    offer(inference, specs, &recipe, "%s-%" G_GINT64_FORMAT, parameter->name,
                          recipe.pin);
            }
        }
    }
}

// C lets only bytes, or numbers of one type, be the same memory.
static bool may_overlap(const Parameter *written, const Parameter *other)
{
    ElementType a = written->element;
    ElementType b = other->element;
    bool has_bytes = (number_size(a.number) == 1 || number_size(b.number) == 1) &&
                     !number_is_real(a.number) && !number_is_real(b.number);
    return written != other && written->kind == PARAMETER_GLOBAL &&
           other->kind == PARAMETER_GLOBAL && !written->is_read_only && !written->is_restrict &&
           !other->is_restrict && (has_bytes || strcmp(written->type_name, other->type_name) == 0);
}

// Where work-items would race, a single one still shows a change in the order of accesses.
static void offer_overlap(Inference *inference, GPtrArray *specs, unsigned alias, unsigned owner,
                          unsigned shift)
{
    const Signature *signature = subject_of(inference)->signature;
    Recipe recipe = wide_recipe(inference);
    recipe.alias = (int)alias;
    recipe.alias_of = (int)owner;
    recipe.alias_shift = shift;
    g_autofree char *label = g_strdup_printf("%s-in-%s-%u", signature->parameters[alias].name,
                                             signature->parameters[owner].name, shift);
    if (offer(inference, specs, &recipe, "%s", label) ||
        subject_of(inference)->facts->uses_groups || signature->limits.required_local[0])
        return;
    recipe.single = true;
    offer(inference, specs, &recipe, "%s", label);
}

static void sweep_pointers(Inference *inference, GPtrArray *specs)
{
    const Signature *signature = subject_of(inference)->signature;
    bool may_shift = !inference->prober.lab->bind.padded;
    for (unsigned skew = 1; may_shift && skew <= 3; skew += 2) {
        Recipe recipe = wide_recipe(inference);
        recipe.skew = skew;
        offer(inference, specs, &recipe, "misaligned%s", skew == 1 ? "" : "-apart");
    }
    // Only Oclgrind can tell that an overlap is free of races.
    unsigned pairs = inference->prober.is_exact ? 0 : OVERLAP_LIMIT;
    for (unsigned n = signature->count * signature->count; n-- > 0 && pairs < OVERLAP_LIMIT;) {
        unsigned written = n / signature->count;
        unsigned other = n % signature->count;
        const Parameter *parameters = signature->parameters;
        // Results that land among wide indices or lengths only lead the kernel astray.
        bool holds_indices = subject_of(inference)->facts->parameters[other].steers &&
                             parameters[other].element.size > 1 &&
                             !number_is_real(parameters[other].element.number);
        if (holds_indices || !may_overlap(&parameters[written], &parameters[other]) ||
            (other > written && may_overlap(&parameters[other], &parameters[written])))
            continue;
        pairs++;
        offer_overlap(inference, specs, written, other, 0);
        offer_overlap(inference, specs, written, other, PADDING_BYTES);
        if (may_shift) {
            offer_overlap(inference, specs, written, other, 1);
            offer_overlap(inference, specs, other, written, 3);
        }
    }
}

void infer_sweep(Inference *inference, GPtrArray *specs)
{
    static const unsigned short_lengths[] = {0, 1, 3, 4, 5, 15, 16, 17};
    static const unsigned long_lengths[] = {127, 128, 129, 300};
    infer_first(inference, specs);
    sweep_lengths(inference, specs, short_lengths, G_N_ELEMENTS(short_lengths));
    sweep_values(inference, specs);
    sweep_pointers(inference, specs);
    start_stage(inference);
    sweep_lengths(inference, specs, long_lengths, G_N_ELEMENTS(long_lengths));
    sweep_constants(inference, specs);
}

void infer_further(Inference *inference, GPtrArray *specs)
{
    static const unsigned lengths[] = {64, 256, 512, 1024, 1500, 4096};
    start_stage(inference);
    for (unsigned side = 4; side <= 16; side *= 2) {
        unsigned known = inference->shapes->len;
        bool is_flat = subject_of(inference)->facts->dimensions < 2;
        add_shape(inference, is_flat ? side * 8 : side, side, 1, false);
        Recipe recipe = base_at(inference, 0, 128);
        recipe.shape = g_array_index(inference->shapes, Shape, inference->shapes->len - 1);
        if (inference->shapes->len > known && subject_of(inference)->facts->dimensions > 0)
            offer(inference, specs, &recipe, "group-%zu", recipe.shape.local[0]);
    }
    sweep_lengths(inference, specs, lengths, G_N_ELEMENTS(lengths));
    if (!inference->prober.is_exact || subject_steering_scalars(subject_of(inference)) < 2)
        return;
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        Recipe recipe = base_at(inference, draw, 160);
        recipe.scalars = SCALARS_DRAWN + draw;
        offer(inference, specs, &recipe, "drawn-%u", draw + 1);
    }
}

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

static bool offer_scaled(Inference *inference, GPtrArray *specs, Recipe recipe, const char *name)
{
    const Subject *subject = subject_of(inference);
    unsigned dimensions = subject->facts->dimensions;
    g_autoptr(GPtrArray) measured = g_ptr_array_new_with_free_func(g_free);
    for (recipe.scale = 1; recipe.scale <= dimensions + 1; recipe.scale++) {
        if (!measure(inference, &recipe, name))
            return false;
        g_ptr_array_add(measured, g_memdup2(inference->counts,
                                            (subject->signature->count + 1) * sizeof(size_t)));
    }
    recipe.scale = MAX_DIMENSIONS + 1;
    while ((double)shape_items(&recipe.shape) * pow(2 * recipe.scale, dimensions) <= SPEED_ITEMS &&
           extrapolate(subject, measured, 2 * recipe.scale, inference->counts) <= SPEED_BYTES)
        recipe.scale *= 2;
    extrapolate(subject, measured, recipe.scale, inference->counts);
    recipe.shape.driver_picks_local = !subject->facts->uses_groups;
    g_ptr_array_add(specs, recipe_spec(subject, &recipe, name, inference->counts));
    return true;
}

void infer_speed(Inference *inference, GPtrArray *specs)
{
    const Subject *subject = subject_of(inference);
    g_autofree char *name = g_strconcat(SPEED_SECTION ".", subject->signature->kernel, NULL);
    if (inference->only && strcmp(name, inference->only) != 0)
        return;
    start_stage(inference);
    if (inference->prober.is_exact && subject->facts->dimensions > 0) {
        // In two dimensions, a row's length must grow with the grid.
        Recipe recipe = base_at(inference, inference->bases->len - 1, SPEED_LENGTH);
        if (subject->facts->dimensions > 1)
            recipe.scalars = SCALARS_SQUARE;
        if (offer_scaled(inference, specs, recipe, name) ||
            offer_scaled(inference, specs, g_array_index(inference->bases, Recipe, 0), name))
            return;
    }
    lab_note(inference->prober.lab,
             "no large launch of '%s' could be inferred; write a [speed] "
             "section for figures that mean something",
             subject->signature->kernel);
    const Recipe *recipe = &g_array_index(inference->bases, Recipe, 0);
    if (measure(inference, recipe, name))
        g_ptr_array_add(specs, recipe_spec(subject, recipe, name, inference->counts));
}
