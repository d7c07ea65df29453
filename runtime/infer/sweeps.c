// The fixed series of launches that every kernel gets. Each takes a launch that works and changes
// one thing: a length, the kind of data, a constant, or the pointers' alignment and overlap.
#include "runtime/infer/inference.h"

#include <string.h>

enum {
    WIDE_LENGTH = 67, // holds several 16-byte steps, a head and a tail
    PIN_LIMIT = 12,
    OVERLAP_LIMIT = 3,
};

// A run on Oclgrind that takes longer than this ends the growth of lengths, if every launch needs
// one.
static const double slow_run_ms = 250;

// Whether a race or a wild access in the original would be noticed.
static bool is_watched(const Inference *inference)
{
    const Prober *prober = &inference->prober;
    return prober->is_exact || (prober_model(prober) && !prober->changes->is_approximate);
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
        else if (lengths[i] > FIRST_LENGTH && inference->prober.run_ms > slow_run_ms &&
                 (!inference->prober.lab->device || inference->prober.run.is_approximate))
            return;
    }
}

// Other variations start from a length that suits wide accesses, if the kernel can take one.
static Recipe wide_recipe(Inference *inference)
{
    Recipe recipe = base_at(inference, 0, WIDE_LENGTH);
    if (!inference->wide_length)
        inference->wide_length =
            measure(inference, &recipe, "wide") &&
                    inference->prober.run.steps <= MAX(BRIEF_STEPS, 2 * inference->least_steps)
                ? WIDE_LENGTH
                : g_array_index(inference->bases, Recipe, 0).length;
    recipe.length = inference->wide_length;
    return recipe;
}

void infer_lengths(Inference *inference, GPtrArray *specs)
{
    static const unsigned lengths[] = {0, 1, 3, 4, 5, 15, 16, 17};
    sweep_lengths(inference, specs, lengths, G_N_ELEMENTS(lengths));
}

void infer_values(Inference *inference, GPtrArray *specs)
{
    static const char *const labels[DATA_RULES] = {
        "full-data",  "index-data", "step-data", "tiny-data", "unit-data",
        "small-data", "large-data", "ties",      "zeros",     "negative",
        "nan",        "infinities", "limits"};
    const Subject *subject = subject_of(inference);
    for (DataRule data = DATA_INDICES; data < DATA_RULES; data++) {
        Recipe recipe = wide_recipe(inference);
        recipe.data = data;
        if (data >= DATA_UNIT || (is_watched(inference) && subject_has_steering_data(subject)))
            offer(inference, specs, &recipe, "%s", labels[data]);
    }
    for (unsigned i = 0; i < MIN(subject->signature->count, 64); i++) {
        Recipe recipe = g_array_index(inference->bases, Recipe, 0);
        recipe_pin(&recipe, (Pin){.parameter = i, .kind = PIN_NULL});
        if (inference->tested >> i & 1)
            offer(inference, specs, &recipe, "%s-null", subject->signature->parameters[i].name);
    }
    for (unsigned rule = SCALARS_RISING;
         is_watched(inference) && subject_steering_scalars(subject) > 1 && rule <= SCALARS_LAST;
         rule++) {
        Recipe recipe = base_at(inference, 0, FIRST_LENGTH + 2);
        recipe.scalars = rule;
        offer(inference, specs, &recipe, "unequal-%u", rule - SCALARS_RISING + 1);
    }
}

// Values on both sides of each constant that the kernel compares a parameter with.
void infer_constants(Inference *inference, GPtrArray *specs)
{
    const Subject *subject = subject_of(inference);
    unsigned end = inference->corpus->len + PIN_LIMIT;
    for (unsigned rank = 0; rank < PIN_LIMIT; rank++) {
        for (unsigned i = 0; i < subject->signature->count && inference->corpus->len < end; i++) {
            const Parameter *parameter = &subject->signature->parameters[i];
            const ParameterHints *hints = &subject->hints->parameters[i];
            if (rank >= hints->constants->len || (hints->steers && !is_watched(inference)))
                continue;
            Number constant = (Number)g_array_index(hints->constants, gint64, rank);
            int reach = parameter_is_buffer(parameter) ? 0 : 1;
            for (int step = -reach; step <= reach; step++) {
                Recipe recipe = g_array_index(inference->bases, Recipe, 0);
                recipe_pin(&recipe, (Pin){i,
                                          0,
                                          PIN_VALUES,
                                          reach ? 1 : 3,
                                          {constant + step, constant - 1, constant + 1}});
                // A length below zero is a huge one to most kernels.
                if ((!hints->steers && hints->bounded_id < 0) || constant + step >= 0)
                    offer(inference, specs, &recipe, "%s-%.0Lf", parameter->name, constant + step);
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
        subject_of(inference)->hints->uses_groups || signature->limits.required_local[0])
        return;
    recipe.single = true;
    offer(inference, specs, &recipe, "%s", label);
}

void infer_pointers(Inference *inference, GPtrArray *specs)
{
    const Signature *signature = subject_of(inference)->signature;
    bool may_shift = !inference->prober.lab->bind.padded;
    // A version with a launch of its own is meant to divide the work differently.
    const LaunchSpec *given = subject_of(inference)->given.spec;
    if (given && spec_has_other_keys(given))
        return;
    for (unsigned skew = 1; may_shift && skew <= 3; skew += 2) {
        Recipe recipe = wide_recipe(inference);
        recipe.skew = skew;
        offer(inference, specs, &recipe, "misaligned%s", skew == 1 ? "" : "-apart");
    }
    // An overlap must be free of races.
    unsigned pairs = is_watched(inference) ? 0 : OVERLAP_LIMIT;
    for (unsigned n = signature->count * signature->count; n-- > 0 && pairs < OVERLAP_LIMIT;) {
        unsigned written = n / signature->count;
        unsigned other = n % signature->count;
        const Parameter *parameters = signature->parameters;
        // Results that land among wide indices or lengths only lead the kernel astray.
        bool holds_indices = subject_of(inference)->hints->parameters[other].steers &&
                             parameters[other].element.size > 1 &&
                             !number_is_real(parameters[other].element.number);
        if (holds_indices || is_given(subject_of(inference), written) ||
            is_given(subject_of(inference), other) ||
            !may_overlap(&parameters[written], &parameters[other]) ||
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

// A host gives a kernel more elements than work-items only if it then does more work.
static void offer_surplus(Inference *inference, GPtrArray *specs)
{
    Prober *prober = &inference->prober;
    Recipe recipe = base_at(inference, inference->bases->len - 1, 16);
    bool is_measured = prober_model(prober) != NULL;
    guint64 steps[2] = {0};
    for (unsigned i = 0; is_measured && i < G_N_ELEMENTS(steps); i++) {
        recipe.surplus = 1 + 2 * i;
        is_measured = measure_by_model(prober, &recipe, "surplus", inference->counts);
        steps[i] = prober->run.steps;
    }
    inference->takes_surplus =
        is_measured
            ? steps[1] > steps[0] + steps[0] / 4
            : !prober_model(prober) && strstr(prober->lab->original->text, "get_global_size");
    for (recipe.surplus = 1; inference->takes_surplus && recipe.surplus <= 4; recipe.surplus += 3)
        offer(inference, specs, &recipe, "surplus-%u", recipe.surplus);
}

void infer_sizes(Inference *inference, GPtrArray *specs)
{
    static const unsigned lengths[] = {127, 128, 129, 300};
    sweep_lengths(inference, specs, lengths, G_N_ELEMENTS(lengths));
    offer_surplus(inference, specs);
}

void infer_sweep(Inference *inference, GPtrArray *specs)
{
    infer_first(inference, specs);
    infer_lengths(inference, specs);
    infer_values(inference, specs);
    infer_pointers(inference, specs);
    infer_sizes(inference, specs);
    infer_constants(inference, specs);
    infer_groups(inference, specs);
}

void infer_further(Inference *inference, GPtrArray *specs)
{
    static const unsigned lengths[] = {64, 256, 512, 1024, 1500, 4096};
    sweep_lengths(inference, specs, lengths, G_N_ELEMENTS(lengths));
    if (!is_watched(inference) || subject_steering_scalars(subject_of(inference)) < 2)
        return;
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        Recipe recipe = base_at(inference, draw, 160);
        recipe.scalars = SCALARS_DRAWN + draw;
        offer(inference, specs, &recipe, "drawn-%u", draw + 1);
    }
}
