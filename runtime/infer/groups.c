// The shapes of groups: those to start from, and a sweep over the sizes that hosts use.
#include "runtime/infer/inference.h"

#include <string.h>

enum { LARGEST_GROUP = 1024, SMALLEST_USUAL_GROUP = 32, HINT_LIMIT = 3 };

bool make_shape(const Inference *inference, size_t x, size_t y, size_t z, bool one_group,
                Shape *shape)
{
    const Subject *subject = subject_of(inference);
    const Given *given = &subject->given;
    unsigned dimensions = given->dimensions ? MIN(given->dimensions, subject->hints->dimensions)
                                            : subject->hints->dimensions;
    const size_t *required = subject->signature->limits.required_local[0]
                                 ? subject->signature->limits.required_local
                             : given->local[0] ? given->local
                                               : subject->hints->required_local;
    *shape = (Shape){.local = {x, dimensions > 1 ? y : 1, dimensions > 2 ? z : 1},
                     .groups = {1, 1, 1},
                     .is_hinted = required[0]};
    for (unsigned d = 0; required[0] && d < MAX_DIMENSIONS; d++)
        shape->local[d] = MAX(required[d], 1);
    shape->driver_picks_local =
        given_has(given, "global") && !subject->hints->uses_groups && !required[0];
    guint64 items = shape_group(shape);
    if (dimensions > 0 && !one_group) {
        shape->groups[0] = items == 1 ? 5 : items < 16 ? 3 : 2;
        shape->groups[1] = dimensions < 2 ? 1 : items == 1 ? 3 : items <= 256 ? 2 : 1;
        shape->groups[2] = dimensions > 2 && items < 16 ? 2 : 1;
    }
    const Signature *second = inference->prober.second;
    size_t largest = MIN(subject->signature->limits.largest_group,
                         second ? second->limits.largest_group : LARGEST_GROUP);
    // A kernel that only one work-item at a time can run is racing, not verified.
    return (dimensions == 0 || items * shape->groups[0] > 1) &&
           items <= MIN(largest, LARGEST_GROUP);
}

static void add_shape(Inference *inference, size_t x, size_t y, size_t z, bool one_group,
                      bool is_hinted)
{
    Shape shape;
    if (!make_shape(inference, x, y, z, one_group, &shape))
        return;
    shape.is_hinted = shape.is_hinted || is_hinted;
    for (unsigned i = 0; i < inference->shapes->len; i++) {
        const Shape *known = &g_array_index(inference->shapes, Shape, i);
        if (memcmp(known->local, shape.local, sizeof shape.local) == 0 &&
            known->groups[0] == shape.groups[0])
            return;
    }
    g_array_append_val(inference->shapes, shape);
}

void list_shapes(Inference *inference)
{
    const KernelHints *hints = subject_of(inference)->hints;
    bool is_flat = hints->dimensions < 2;
    if (!hints->uses_groups) {
        add_shape(inference, 1, 1, 1, false, false);
        if (hints->dimensions > 0)
            add_shape(inference, 4, 2, 1, false, false);
        return;
    }
    const GArray *sizes = hints->group_sizes;
    for (unsigned i = 0; i < MIN(sizes->len, HINT_LIMIT); i++) {
        size_t size = (size_t)g_array_index(sizes, gint64, i);
        add_shape(inference, size, size * size <= LARGEST_GROUP ? size : 1, 1, false, true);
        if (!is_flat && i + 1 < sizes->len)
            add_shape(inference, size, (size_t)g_array_index(sizes, gint64, i + 1), 1, false, true);
    }
    add_shape(inference, 8, 4, 2, false, false);
    add_shape(inference, 5, 3, 1, false, false);
    add_shape(inference, is_flat ? 64 : 16, 16, 1, false, false);
    add_shape(inference, 8, 8, 1, true, false);
    add_shape(inference, is_flat ? 256 : 32, 8, 1, false, false);
    add_shape(inference, is_flat ? 32 : 8, 8, 1, false, false);
    add_shape(inference, is_flat ? 128 : 4, 4, 1, false, false);
    add_shape(inference, is_flat ? 256 : 16, 16, 1, true, false);
    add_shape(inference, 1, 1, 1, false, false);
}

// How one shape fared with the original.
typedef struct {
    Recipe recipe;
    bool is_clean;
    FaultKind fault; // the mildest that it met
    char *rejection;
} Outcome;

static void outcome_clear(gpointer data)
{
    g_free(((Outcome *)data)->rejection);
}

// Scalars often have to suit the group, so a shape gets several tries.
static Outcome try_shape(Inference *inference, GPtrArray *specs, Shape shape)
{
    const Prober *prober = &inference->prober;
    Recipe base = g_array_index(inference->bases, Recipe, 0);
    unsigned side = (unsigned)shape.local[0];
    const unsigned lengths[] = {base.length, 2 * side, side, 4,
                                2 * side * (unsigned)shape.groups[0]};
    bool is_quick = prober_model(prober) && !prober->changes->is_approximate;
    Outcome outcome = {.fault = FAULT_NONE};
    for (unsigned attempt = 0;
         attempt < (is_quick ? 4 * G_N_ELEMENTS(lengths) : 2) && !outcome.is_clean; attempt++) {
        Recipe recipe = base;
        unsigned round = attempt / G_N_ELEMENTS(lengths);
        recipe.shape = shape;
        recipe.length = lengths[attempt % G_N_ELEMENTS(lengths)];
        recipe.scalars = round == 1 ? SCALARS_SQUARE : round == 2 ? SCALARS_EQUAL : base.scalars;
        for (unsigned d = 0; round == 3 && d < MAX_DIMENSIONS; d++)
            recipe.shape.groups[d] = 1;
        g_clear_pointer(&inference->prober.rejection, g_free);
        outcome.is_clean =
            shape.local[1] > 1
                ? offer(inference, specs, &recipe, "group-%zux%zu", shape.local[0], shape.local[1])
                : offer(inference, specs, &recipe, "group-%zu", shape.local[0]);
        if (attempt == 0)
            outcome.recipe = recipe;
        // A recipe that was tried before leaves no rejection.
        if (outcome.is_clean || !prober->rejection ||
            (outcome.rejection &&
             (prober->fault >= outcome.fault || prober->fault == FAULT_TOO_LONG)))
            continue;
        g_free(outcome.rejection);
        outcome = (Outcome){recipe, false, prober->fault, g_strdup(prober->rejection)};
        if (prober->fault == FAULT_ARRAY && round > 0)
            break;
    }
    return outcome;
}

static size_t largest_hint(const KernelHints *hints)
{
    gint64 largest = 0;
    for (unsigned i = 0; i < hints->group_sizes->len; i++)
        largest = MAX(largest, g_array_index(hints->group_sizes, gint64, i));
    return (size_t)largest;
}

// A kernel may be written for one size of group, which its constants then show. Otherwise a race in
// a usual size is a fault that smaller groups would only hide; and so is any fault, if only groups
// of one are clean.
static const Outcome *hidden_fault(const Inference *inference, const GArray *outcomes,
                                   guint64 *largest_clean)
{
    bool hint_is_clean = false;
    *largest_clean = 0;
    for (unsigned i = 0; i < inference->corpus->len; i++) {
        const Shape *shape = &g_array_index(inference->corpus, Recipe, i).shape;
        *largest_clean = MAX(*largest_clean, shape_group(shape));
        hint_is_clean = hint_is_clean || shape->is_hinted;
    }
    const Outcome *worst = NULL;
    for (unsigned i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        const size_t *local = outcome->recipe.shape.local;
        guint64 group = shape_group(&outcome->recipe.shape);
        bool is_usual = group >= SMALLEST_USUAL_GROUP && (group & (group - 1)) == 0 &&
                        (subject_of(inference)->hints->dimensions < 2 || local[0] == local[1]);
        bool is_meant = outcome->recipe.shape.is_hinted ||
                        (is_usual && (!hint_is_clean ||
                                      local[0] <= largest_hint(subject_of(inference)->hints)));
        bool counts = *largest_clean <= 1 ||
                      (is_meant && group > *largest_clean && outcome->fault >= FAULT_LOCAL_RACE);
        if (!outcome->is_clean && outcome->rejection && counts &&
            (!worst || outcome->fault > worst->fault))
            worst = outcome;
    }
    return worst;
}

void infer_groups(Inference *inference, GPtrArray *specs)
{
    static const size_t sides[][3] = {{32, 8, 4},    {64, 8, 8},  {128, 32, 4},
                                      {256, 16, 16}, {2, 2, 2},   {7, 3, 5},
                                      {16, 4, 4},    {24, 4, 16}, {100, 12, 6}};
    const KernelHints *hints = subject_of(inference)->hints;
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    g_array_set_clear_func(outcomes, outcome_clear);
    for (unsigned i = 0; hints->uses_groups && i < inference->shapes->len; i++) {
        Shape shape = g_array_index(inference->shapes, Shape, i);
        if (!shape.is_hinted)
            continue;
        Outcome outcome = try_shape(inference, specs, shape);
        g_array_append_val(outcomes, outcome);
    }
    for (unsigned i = 0;
         hints->dimensions > 0 && i < (hints->uses_groups ? G_N_ELEMENTS(sides) : 2); i++) {
        Shape shape;
        if (!make_shape(inference, sides[i][hints->dimensions > 1], sides[i][2], 1 + i % 3 / 2,
                        false, &shape) ||
            shape.is_hinted)
            continue;
        Outcome outcome = try_shape(inference, specs, shape);
        g_array_append_val(outcomes, outcome);
    }
    guint64 largest_clean = 0;
    const Outcome *worst = hints->uses_groups && !inference->only
                               ? hidden_fault(inference, outcomes, &largest_clean)
                               : NULL;
    if (!worst)
        return;
    inference->prober.fault = worst->fault;
    inference->doubt = g_strdup_printf(
        "in groups of %" G_GUINT64_FORMAT
        ", the original fails: %s; %s. Only groups of up to %" G_GUINT64_FORMAT " were compared",
        shape_group(&worst->recipe.shape), worst->rejection,
        second_fares(&inference->prober, &worst->recipe), largest_clean);
}

const char *inference_doubt(const Inference *inference)
{
    return inference->doubt;
}
