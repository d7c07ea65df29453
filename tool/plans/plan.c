#include "tool/plans/plan.h"

#include <string.h>

enum { GROUP_LIMIT = 1 << 16, STEP_LIMIT = 1024 };

static const char *const host_names[] = {"argument", "kept", "divided", NULL};

bool shape_equal(const LaunchShape *a, const LaunchShape *b)
{
    return a->first == b->first && a->lanes[0] == b->lanes[0] && a->lanes[1] == b->lanes[1] &&
           a->step == b->step && a->word == b->word && a->is_distinct == b->is_distinct &&
           a->unroll == b->unroll;
}

bool plan_equal(const Plan *a, const Plan *b)
{
    return shape_equal(&a->shape, &b->shape) && !memcmp(a->group, b->group, sizeof a->group) &&
           g_str_equal(a->loops, b->loops);
}

bool plan_changes_launch(const Plan *plan)
{
    return plan->group[0] || !shape_equal(&plan->shape, &PLAIN_SHAPE);
}

char *plan_format(const Plan *plan)
{
    const LaunchShape *shape = &plan->shape;
    g_autoptr(GString) text = g_string_new(NULL);
    if (shape->first)
        g_string_append_printf(text, " first=%d", shape->first);
    if (shape_lanes(shape) > 1)
        g_string_append_printf(text, " lanes=%dx%d", shape->lanes[0], shape->lanes[1]);
    if (shape->step > 1)
        g_string_append_printf(text, " step=%d", shape->step);
    if (shape->word > 1)
        g_string_append_printf(text, " word=%d", shape->word);
    if (shape->is_distinct)
        g_string_append(text, " distinct");
    if (shape->unroll)
        g_string_append_printf(text, " unroll=%d", shape->unroll);
    if (plan->group[0])
        g_string_append_printf(text, " group=%ux%ux%u", plan->group[0], plan->group[1],
                               plan->group[2]);
    if (*plan->loops)
        g_string_append_printf(text, " loops=%s", plan->loops);
    return g_strdup(text->len ? text->str + 1 : "plain");
}

// "4x2"
static bool parse_sizes(const char *text, unsigned *sizes, unsigned count, unsigned least,
                        unsigned most)
{
    g_auto(GStrv) parts = g_strsplit(text, "x", -1);
    bool is_valid = g_strv_length(parts) == count;
    for (unsigned i = 0; is_valid && i < count; i++) {
        guint64 size = 0;
        is_valid = g_ascii_string_to_unsigned(parts[i], 10, least, most, &size, NULL);
        sizes[i] = (unsigned)size;
    }
    return is_valid;
}

static bool parse_word(const char *word, Plan *plan)
{
    LaunchShape *shape = &plan->shape;
    const struct {
        const char *key;
        unsigned *sizes, count, least, most;
    } keys[] = {{"first=", (unsigned *)&shape->first, 1, 0, 2},
                {"lanes=", (unsigned *)shape->lanes, 2, 1, LANE_LIMIT},
                {"step=", (unsigned *)&shape->step, 1, 1, STEP_LIMIT},
                {"word=", (unsigned *)&shape->word, 1, 1, WORD_LIMIT},
                {"unroll=", (unsigned *)&shape->unroll, 1, 2, LANE_LIMIT},
                {"group=", plan->group, MAX_DIMENSIONS, 1, GROUP_LIMIT}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_has_prefix(word, keys[i].key))
            return parse_sizes(word + strlen(keys[i].key), keys[i].sizes, keys[i].count,
                               keys[i].least, keys[i].most);
    if (g_str_has_prefix(word, "loops="))
        return g_strlcpy(plan->loops, word + strlen("loops="), sizeof plan->loops) <
               sizeof plan->loops;
    shape->is_distinct |= g_str_equal(word, "distinct");
    return !*word || g_str_equal(word, "distinct") || g_str_equal(word, "plain");
}

static bool is_power_of_two(int number)
{
    return !(number & (number - 1));
}

bool plan_parse(const char *text, Plan *plan)
{
    *plan = PLAIN_PLAN;
    g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
    for (char **word = words; *word; word++)
        if (!parse_word(*word, plan))
            return false;
    int lanes = shape_lanes(&plan->shape);
    return lanes <= LANE_LIMIT && is_power_of_two(lanes) && is_power_of_two(plan->shape.word);
}

static void append_group(GString *text, const unsigned *group)
{
    g_string_append_printf(text, ", groups of %u", group[0]);
    if (group[1] * group[2] > 1)
        g_string_append_printf(text, "x%u", group[1]);
    if (group[2] > 1)
        g_string_append_printf(text, "x%u", group[2]);
}

char *plan_describe(const Plan *plan)
{
    const LaunchShape *shape = &plan->shape;
    g_autoptr(GString) text = g_string_new(NULL);
    if (shape->first)
        g_string_append_printf(text, ", dimension %d first", shape->first);
    if (shape->lanes[1] > 1)
        g_string_append_printf(text, ", %dx%d work-items in one", shape->lanes[0], shape->lanes[1]);
    else if (shape->lanes[0] > 1)
        g_string_append_printf(text, ", %d work-items in one", shape->lanes[0]);
    if (shape->step > 1)
        g_string_append_printf(text, " (%d apart)", shape->step);
    if (shape->word > 1)
        g_string_append_printf(text, ", words of up to %d bytes", shape->word);
    if (shape->is_distinct && shape_lanes(shape) == 1)
        g_string_append(text, ", buffers known to be distinct");
    if (shape->unroll)
        g_string_append_printf(text, ", loops unrolled %d times", shape->unroll);
    if (plan->group[0])
        append_group(text, plan->group);
    if (*plan->loops)
        g_string_append_printf(text, ", fast paths: %s", plan->loops);
    return g_strdup(text->len ? text->str + strlen(", ") : "the usual rewrite");
}

char *variant_format(const VariantRequest *variant)
{
    g_autofree char *shape = plan_format(&(Plan){.shape = variant->shape});
    return g_strdup_printf("%s %s %ux%ux%u %s", variant->kernel, host_names[variant->host],
                           variant->local[0], variant->local[1], variant->local[2], shape);
}

bool variant_parse(const char *text, VariantRequest *variant)
{
    g_auto(GStrv) parts = g_strsplit(text, " ", 4);
    Plan plan;
    if (g_strv_length(parts) != 4 || !g_strv_contains(host_names, parts[1]) ||
        !parse_sizes(parts[2], variant->local, MAX_DIMENSIONS, 1, GROUP_LIMIT) ||
        !plan_parse(parts[3], &plan))
        return false;
    variant->shape = plan.shape;
    for (variant->host = 0; !g_str_equal(host_names[variant->host], parts[1]);)
        variant->host++;
    // Nothing would check these two, and a kept launch cannot trade its dimensions.
    if (variant->host != HOST_IN_ARGUMENT &&
        (plan.shape.is_distinct || plan.shape.step > 1 ||
         (variant->host == HOST_LAUNCH_KEPT && plan.shape.first)))
        return false;
    variant->kernel = g_strdup(parts[0]);
    return true;
}

VariantRequest plan_variant(const Plan *plan, const KernelTraits *traits, const Grid *host,
                            HostLaunch form)
{
    VariantRequest variant = {traits->name, plan->shape, form, {1, 1, 1}};
    for (unsigned i = 0; traits->asks_groups && i < MAX_DIMENSIONS; i++)
        variant.local[i] = (unsigned)host->local[i];
    return variant;
}

Grid grid_completed(Grid grid)
{
    for (unsigned i = grid.dimensions; i < MAX_DIMENSIONS; i++) {
        grid.global[i] = 1;
        grid.offset[i] = 0;
        grid.local[i] = grid.local[0] != 0;
    }
    return grid;
}

bool grid_may_change(const Grid *host, const KernelTraits *traits)
{
    // With no local size the driver picks one, and only it knows which.
    bool may_change = host->local[0] || !traits->asks_groups;
    for (unsigned i = 0; i < MAX_DIMENSIONS; i++)
        may_change &=
            host->global[i] && host->global[i] <= G_MAXINT32 &&
            host->offset[i] <= G_MAXINT32 - host->global[i] &&
            (!host->local[0] || (host->local[i] && host->global[i] % host->local[i] == 0));
    return may_change;
}

bool plan_fits(const Plan *plan, const Circumstances *circumstances)
{
    const LaunchShape *shape = &plan->shape;
    unsigned dimensions = circumstances->grid.dimensions;
    bool fits = (unsigned)shape->first < dimensions && (dimensions > 1 || shape->lanes[1] == 1) &&
                (circumstances->is_distinct || !shape->is_distinct) &&
                (plan->group[0] || (shape_lanes(shape) == 1 && !shape->first));
    for (unsigned i = dimensions; i < MAX_DIMENSIONS; i++)
        fits &= plan->group[i] <= 1;
    return fits;
}

bool words_fit(const LaunchShape *shape, const KernelTraits *traits, int divisor,
               const Circumstances *circumstances)
{
    for (int i = 0; i < PARAMETER_LIMIT; i++)
        if (traits->multiples[i] > circumstances->multiples[i] * divisor)
            return false;
    return shape->word == 1 || shape->step > 1 ||
           circumstances->grid.offset[shape->first] % (size_t)shape->lanes[0] == 0;
}

static size_t divide_up(size_t size, size_t divisor)
{
    return (size + divisor - 1) / divisor;
}

size_t shape_extent(const LaunchShape *shape, const Grid *host, unsigned dimension)
{
    size_t size = host->global[shape_host_dimension(shape, (int)dimension)];
    size_t step = dimension ? 1 : (size_t)shape->step;
    return divide_up(size, step * (dimension < 2 ? (size_t)shape->lanes[dimension] : 1)) * step;
}

bool plan_needs_variant(const Plan *plan, const KernelTraits *traits, const Grid *host)
{
    if (!plan_changes_launch(plan))
        return false;
    bool needs =
        !shape_equal(&plan->shape, &PLAIN_SHAPE) || traits->asks_groups || traits->has_conditions;
    for (unsigned i = 0; plan->group[0] && i < MAX_DIMENSIONS; i++)
        needs |= host->global[i] % plan->group[i] != 0;
    return needs;
}

Grid plan_grid(const Plan *plan, const Grid *host, bool has_variant)
{
    Grid grid = *host;
    for (unsigned i = 0; i < MAX_DIMENSIONS; i++) {
        grid.offset[i] = has_variant ? 0 : host->offset[i];
        if (!plan->group[0])
            continue;
        grid.local[i] = plan->group[i];
        grid.global[i] =
            divide_up(shape_extent(&plan->shape, host, i), grid.local[i]) * grid.local[i];
    }
    return grid;
}

void host_argument(const Grid *host, guint32 words[HOST_ARGUMENT_WORDS])
{
    memset(words, 0, HOST_ARGUMENT_WORDS * sizeof *words);
    for (unsigned i = 0; i < MAX_DIMENSIONS; i++) {
        words[i] = (guint32)host->global[i];
        words[4 + i] = (guint32)host->offset[i];
    }
}

uint8_t multiple_of_bytes(const void *integer, size_t size)
{
    unsigned low =
        ((const guint8 *)integer)[G_BYTE_ORDER == G_BIG_ENDIAN ? size - 1 : 0] | WORD_LIMIT;
    return (uint8_t)(low & -low);
}
