// The figures here were measured on an H100; docs/launches.md gives the reasons for each rule.
#include "tool/plans/model.h"

#include <string.h>

enum {
    WARP = 32,
    GROUP = 256,
    SMALL_GROUP = 64,
    SMALLEST_GROUP = 8,
    LIGHT_WEIGHT = 600, // nodes: beyond this, arithmetic hides the cost of starting groups
    FULL_UNIT = 2048,   // the work-items that a compute unit holds at once
    TILED_WEIGHT = 300, // beyond this, a tile may not fit in registers
    LIGHT_BYTES = 3072, // what memory moves in the time that it takes to start a group
};

static const double tiled_load = 0.2; // tiles keep a unit busy with this share of its work-items

bool platform_is_measured(const char *name)
{
    return g_str_has_prefix(name, "NVIDIA");
}

bool options_relax_floats(const char *options)
{
    return strstr(options, "-cl-fast-relaxed-math") || strstr(options, "-cl-unsafe-math");
}

static guint64 items_of(const Grid *host)
{
    return sizes_product(host->global, MAX_DIMENSIONS);
}

// About `size` work-items, at most `width` of them in dimension 0, and few past the range's end.
static Plan in_groups(LaunchShape shape, const Grid *host, const Target *target, size_t size,
                      size_t width)
{
    Plan plan = {.shape = shape, .group = {1, 1, 1}};
    size = MIN(size, target->largest_group);
    for (unsigned round = 0; round <= host->dimensions; round++) {
        unsigned dimension = round % host->dimensions, *group = &plan.group[dimension];
        size_t extent = shape_extent(&shape, host, dimension);
        size_t most = MIN(round ? size : width, target->largest_sizes[dimension]);
        while (2 * (size_t)*group <= most && *group < extent &&
               2 * (size_t)plan.group[0] * plan.group[1] * plan.group[2] <= size) {
            size_t wider = 2 * (size_t)*group, idle = (wider - extent % wider) % wider;
            if (idle * 8 > extent && (dimension || wider > WARP) && round < host->dimensions)
                break;
            *group *= 2;
        }
    }
    return plan;
}

// Whether the device stays full, `times` over, with so many lanes in each work-item.
static bool stays_full(const Grid *host, const Target *target, int lanes, double times)
{
    return (double)items_of(host) >= times * lanes * FULL_UNIT * target->compute_units;
}

// The widest words that the arguments allow, with as many lanes as fill them; or a plain shape.
static LaunchShape wide_shape(const KernelTraits *traits, const Circumstances *launch,
                              int most_lanes)
{
    LaunchShape shape = {traits->first, {traits->wide_lanes, 1}, 1,
                         WORD_LIMIT,    launch->is_distinct,     0};
    for (; shape.lanes[0] > 1 && shape.word >= 4; shape.lanes[0] /= 2, shape.word /= 2)
        if (shape.lanes[0] <= most_lanes &&
            words_fit(&shape, traits, WORD_LIMIT / shape.word, launch))
            return shape;
    return PLAIN_SHAPE;
}

// Lanes that leave neighbouring work-items with neighbouring addresses.
static LaunchShape spaced_shape(const KernelTraits *traits, const Circumstances *launch, int lanes)
{
    LaunchShape shape = {traits->first, {1, lanes}, 1, 1, launch->is_distinct, 0};
    // A loop that runs once tests its row, and lanes in different rows would part at that.
    if ((!traits->has_loops || traits->repeats) &&
        launch->grid.global[shape_host_dimension(&shape, 1)] >= 8 * (size_t)lanes)
        return shape;
    return (LaunchShape){traits->first, {lanes, 1}, WARP, 1, launch->is_distinct, 0};
}

static LaunchShape tile_shape(const KernelTraits *traits, const Circumstances *launch, int across,
                              int down)
{
    LaunchShape shape = {traits->first, {across, down}, 1, WORD_LIMIT, launch->is_distinct, 0};
    if (across == 1 || !words_fit(&shape, traits, 1, launch)) {
        shape.word = 1;
        shape.step = across > 1 && !traits->walks_rows ? WARP : 1;
    }
    return shape;
}

static size_t largest_divisor(size_t number, size_t limit)
{
    size_t divisor = MIN(number, limit);
    while (number % divisor)
        divisor--;
    return divisor;
}

// With no local size the driver picks one that divides the range, and so may have little choice.
static guint64 group_size(const Grid *host)
{
    if (host->local[0])
        return sizes_product(host->local, MAX_DIMENSIONS);
    guint64 size = 1;
    for (unsigned i = 0; i < host->dimensions && size < GROUP; i++)
        size *= largest_divisor(host->global[i], i ? SMALL_GROUP : GROUP);
    return MIN(size, GROUP);
}

// Row walks are bound by each compute unit's cache, so a few groups of them are better spread over
// all units. Returns the size that gives no unit more warps than it had, or 0.
static size_t spread_group(const KernelTraits *traits, const Grid *host, const Target *target)
{
    size_t size = SMALLEST_GROUP, items = host->global[0];
    if (!traits->walks_rows || items != items_of(host) || host->local[0] < 2 * WARP ||
        items / host->local[0] > target->compute_units / 2)
        return 0;
    while (items / size > host->local[0] / WARP * target->compute_units)
        size *= 2;
    return size < host->local[0] ? size : 0;
}

bool may_pay(const KernelTraits *traits, const Grid *host, const Target *target)
{
    return target->is_measured && !traits->has_atomics && !traits->has_images &&
           (stays_full(host, target, 1, 2) || spread_group(traits, host, target));
}

static Plan sure_tiling(const KernelTraits *traits, const Circumstances *launch,
                        const Target *target)
{
    const Grid *host = &launch->grid;
    LaunchShape shape = tile_shape(traits, launch, 4, 4);
    bool is_simple = traits->weight <= TILED_WEIGHT / 2 && traits->wide_lanes == 4;
    if (traits->walks_rows)
        shape = tile_shape(traits, launch, 1, 16);
    else if (shape.word == 1)
        shape = tile_shape(traits, launch, 1, 8);
    else if (is_simple && stays_full(host, target, 64, tiled_load))
        shape = tile_shape(traits, launch, 8, 8);
    if (!traits->is_regular || !launch->is_distinct || traits->weight > TILED_WEIGHT ||
        !stays_full(host, target, 16, tiled_load) || shape_extent(&shape, host, 0) < 2 * WARP ||
        shape_extent(&shape, host, 1) < WARP)
        return PLAIN_PLAN;
    return traits->walks_rows ? in_groups(shape, host, target, GROUP, WARP / 2)
                              : in_groups(shape, host, target, GROUP / 2, WARP);
}

// Pays where starting a group takes longer than moving its bytes.
static Plan sure_streaming(const KernelTraits *traits, const Circumstances *launch,
                           const Target *target)
{
    const Grid *host = &launch->grid;
    if (!traits->streams || traits->repeats || traits->weight > LIGHT_WEIGHT ||
        !stays_full(host, target, 4, 2) ||
        MAX(group_size(host), GROUP) * (guint64)traits->bytes > LIGHT_BYTES)
        return PLAIN_PLAN;
    int most_lanes = stays_full(host, target, WORD_LIMIT, 2) ? WORD_LIMIT : 4;
    LaunchShape shape = wide_shape(traits, launch, most_lanes);
    if (shape_lanes(&shape) < 4 || shape_extent(&shape, host, 0) < 4 * WARP)
        shape = spaced_shape(traits, launch, 4);
    return shape_extent(&shape, host, 0) >= 4 * WARP ? in_groups(shape, host, target, GROUP, GROUP)
                                                     : PLAIN_PLAN;
}

static Plan sure_regrouping(const KernelTraits *traits, const Grid *host, const Target *target)
{
    LaunchShape shape = PLAIN_SHAPE;
    size_t spread = spread_group(traits, host, target);
    if (spread)
        return in_groups(shape, host, target, spread, spread);
    shape.first = traits->first;
    bool is_light = !traits->repeats && traits->weight <= LIGHT_WEIGHT && traits->streams &&
                    group_size(host) * (guint64)traits->bytes <= LIGHT_BYTES / 2;
    // Groups smaller than a warp leave most of it idle, whatever the kernel.
    bool has_small_groups = group_size(host) <= (is_light          ? SMALL_GROUP
                                                 : traits->streams ? WARP / 4
                                                                   : 0);
    if (host->global[shape.first] >= WARP && (shape.first || has_small_groups) &&
        stays_full(host, target, 1, 2))
        return in_groups(shape, host, target, is_light ? GROUP : GROUP / 2,
                         is_light ? GROUP : WARP);
    return PLAIN_PLAN;
}

Plan sure_plan(const KernelTraits *traits, const Circumstances *launch, const Target *target)
{
    Plan plan = PLAIN_PLAN;
    if (!may_pay(traits, &launch->grid, target))
        return plan;
    if (target->may_coarsen && traits->fuses && traits->rounds_alike &&
        !(traits->has_floats && target->relaxes_floats) && (target->may_regroup || !traits->first))
        plan = (traits->tiles ? sure_tiling : sure_streaming)(traits, launch, target);
    return plan_changes_launch(&plan) || !target->may_regroup
               ? plan
               : sure_regrouping(traits, &launch->grid, target);
}

Plan forced_plan(const KernelTraits *traits, const Circumstances *launch, const Target *target)
{
    LaunchShape shape = wide_shape(traits, launch, WORD_LIMIT);
    if (shape_lanes(&shape) == 1)
        shape = (LaunchShape){0, {4, 1}, 1, WORD_LIMIT, false, 0};
    shape.lanes[1] = launch->grid.dimensions > 1 ? 2 : 1;
    shape.is_distinct = launch->is_distinct;
    if (!target->may_coarsen || !traits->rounds_alike)
        shape = PLAIN_SHAPE;
    shape.first = target->may_regroup && (unsigned)traits->first < launch->grid.dimensions
                      ? traits->first
                      : 0;
    // A small launch gets several groups too.
    bool is_small = items_of(&launch->grid) < (guint64)GROUP * GROUP;
    return in_groups(shape, &launch->grid, target, is_small ? SMALLEST_GROUP : GROUP,
                     is_small ? SMALLEST_GROUP / 2 : WARP);
}

static void offer(GArray *shapes, LaunchShape shape, const Circumstances *launch,
                  const Target *target)
{
    const Grid *host = &launch->grid;
    bool is_wanted = plan_fits(&(Plan){.shape = shape, .group = {1, 1, 1}}, launch) &&
                     (target->may_coarsen || shape_lanes(&shape) == 1) &&
                     (target->may_regroup || !shape.first) && shape_lanes(&shape) <= LANE_LIMIT;
    for (int i = 0; is_wanted && i < 2; i++)
        is_wanted = host->global[shape_host_dimension(&shape, i)] >=
                    (size_t)shape.lanes[i] * (size_t)(i ? 1 : shape.step);
    // On a GPU, so few work-items leave most of it idle.
    if (!target->is_cpu && shape_lanes(&shape) > 1)
        is_wanted &= stays_full(host, target, shape_lanes(&shape), 0.02);
    for (guint i = 0; i < shapes->len; i++)
        is_wanted &= !shape_equal(&g_array_index(shapes, LaunchShape, i), &shape);
    if (is_wanted)
        g_array_append_val(shapes, shape);
}

GArray *candidate_shapes(const KernelTraits *traits, const Circumstances *launch,
                         const Target *target)
{
    static const int tiles[][2] = {{4, 4}, {8, 8}, {2, 2}, {1, 16}, {4, 8}, {1, 8}, {1, 4}};
    GArray *shapes = g_array_new(FALSE, FALSE, sizeof(LaunchShape));
    LaunchShape single = PLAIN_SHAPE, wide = wide_shape(traits, launch, WORD_LIMIT);
    offer(shapes, single, launch, target);
    for (size_t i = 0; traits->tiles && i < G_N_ELEMENTS(tiles); i++)
        offer(shapes, tile_shape(traits, launch, tiles[i][0], tiles[i][1]), launch, target);
    single.first = traits->first;
    single.is_distinct = launch->is_distinct;
    if (traits->has_loops || traits->first)
        offer(shapes, single, launch, target);
    if (traits->tiles)
        return shapes;
    offer(shapes, wide, launch, target);
    offer(shapes, spaced_shape(traits, launch, 4), launch, target);
    offer(shapes, wide_shape(traits, launch, wide.lanes[0] / 2), launch, target);
    for (int down = 2; down <= 4 && wide.lanes[0] > 1; down *= 2) {
        wide.lanes[1] = down;
        offer(shapes, wide, launch, target);
    }
    offer(shapes, spaced_shape(traits, launch, 2), launch, target);
    offer(shapes, spaced_shape(traits, launch, 8), launch, target);
    offer(shapes, tile_shape(traits, launch, 4, 1), launch, target);
    if (target->is_cpu)
        offer(shapes, tile_shape(traits, launch, 16, 1), launch, target);
    single.first = !traits->first;
    if (!traits->streams)
        offer(shapes, single, launch, target);
    return shapes;
}

GArray *candidate_groups(LaunchShape shape, const Grid *host, const Target *target)
{
    static const size_t groups[][2] = {{256, 256}, {128, 32}, {256, 32}, {128, 128}, {64, 32},
                                       {512, 512}, {256, 16}, {128, 8},  {32, 32},   {256, 4},
                                       {16, 16},   {8, 8},    {4, 4},    {1, 1}};
    GArray *plans = g_array_new(FALSE, FALSE, sizeof(Plan));
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        Plan plan = in_groups(shape, host, target, groups[i][0], groups[i][1]);
        // Tiny groups pay only where there are too few work-items to go round.
        bool is_wanted = groups[i][0] >= WARP ||
                         items_of(host) / groups[i][0] <= 16 * (guint64)target->compute_units;
        for (guint j = 0; j < plans->len; j++)
            is_wanted &= !plan_equal(&g_array_index(plans, Plan, j), &plan);
        if (is_wanted)
            g_array_append_val(plans, plan);
    }
    return plans;
}
