#include "passes/group/survey.h"

#include "passes/group/unset_local.h"

#include <math.h>
#include <string.h>

enum { CHEAP_STEPS = 60000, SURVEY_STEPS = 6000000, VOLUME_LIMIT = 1024, LEAST_OWN_VOLUME = 8 };
// As an offset, this lies beyond any array in local memory.
enum { LOCAL_BYTES = 1 << 16 };

// By the number of dimensions in use.
// clang-format off
static const int usual_shapes[3][19][3] = {
    {{256}, {128}, {64}, {32}, {16}, {512}, {1024}, {8}, {4}, {2}, {1}},
    {{16, 16}, {32, 8}, {8, 32}, {64, 4}, {16, 8}, {8, 16}, {8, 8}, {32, 4}, {32, 32}, {32, 2},
     {16, 4}, {4, 16}, {4, 4}, {256, 1}, {128, 1}, {64, 1}, {1, 64}, {2, 2}, {1, 1}},
    {{8, 8, 4}, {4, 4, 4}, {8, 8, 8}, {16, 4, 4}, {16, 16, 1}, {8, 8, 1}, {64, 1, 1}, {2, 2, 2},
     {1, 1, 1}}};
// clang-format on

static bool same_shape(Shape a, Shape b)
{
    return memcmp(a.size, b.size, sizeof a.size) == 0 && a.group == b.group &&
           a.barrier_before == b.barrier_before && a.barrier_to_fence == b.barrier_to_fence &&
           a.guessed == b.guessed && a.guess == b.guess;
}

long survey_steps(const Survey *survey)
{
    long steps = 0;
    FOR_EACH (const Rehearsal, rehearsal, survey->rehearsals)
        steps += rehearsal->steps;
    return steps;
}

static Rehearsal *start(Survey *survey, Shape shape)
{
    FOR_EACH (Rehearsal, rehearsal, survey->rehearsals) {
        if (same_shape(rehearsal->shape, shape))
            return rehearsal;
    }
    if (survey_steps(survey) > SURVEY_STEPS)
        return NULL;
    Rehearsal *rehearsal = rehearsal_new(survey->arena, survey->entry, shape);
    g_ptr_array_add(survey->rehearsals, rehearsal);
    return rehearsal;
}

Rehearsal *survey_rehearse(Survey *survey, Shape shape)
{
    Rehearsal *rehearsal = start(survey, shape);
    if (rehearsal && (rehearsal->items_differ || rehearsal->items_meet))
        rehearsal_sample(rehearsal);
    return rehearsal;
}

// `extents` are those of the dimensions in use.
static void add_shape(Survey *survey, unsigned dimensions, const int64_t extents[3])
{
    Shape shape = {.size = {1, 1, 1}};
    for (int d = 0, next = 0; d < 3; d++)
        if (dimensions >> d & 1)
            shape.size[d] = extents[next++];
    if (MAX(MAX(shape.size[0], shape.size[1]), shape.size[2]) <= VOLUME_LIMIT &&
        shape_volume(shape) > 0 && shape_volume(shape) <= VOLUME_LIMIT)
        g_array_append_val(survey->shapes, shape);
}

static void list_shapes(Survey *survey, const Rehearsal *probe)
{
    unsigned global = probe->global_dimensions;
    if (!global && !probe->local_dimensions && survey->entry->is_kernel) {
        add_shape(survey, 0, NULL);
        return;
    }
    unsigned dimensions =
        probe->local_dimensions ? probe->local_dimensions : MAX(global & -global, 1);
    int rank = __builtin_popcount(dimensions);
    for (size_t i = 0; i < G_N_ELEMENTS(usual_shapes[0]) && usual_shapes[rank - 1][i][0]; i++) {
        const int *usual = usual_shapes[rank - 1][i];
        add_shape(survey, dimensions, (int64_t[]){usual[0], usual[1], usual[2]});
    }
    survey->usual_count = survey->shapes->len;
    FOR_EACH (const Object, local, probe->locals) {
        const Type *type = local->type;
        if (!local->size || type->kind != TYPE_ARRAY)
            continue;
        int64_t rows = type->count,
                columns = type->element->kind == TYPE_ARRAY ? type->element->count : 0;
        if (rank == 1 || columns)
            add_shape(survey, dimensions, (int64_t[]){rows, columns, 1});
        int64_t side = llround(sqrt((double)rows));
        if (rank == 2 && !columns && side * side == rows)
            add_shape(survey, dimensions, (int64_t[]){side, side, 1});
        if (columns)
            add_shape(survey, dimensions, (int64_t[]){columns, rows, 1});
    }
}

static bool are_neighbours(Shape shape, int a, int b)
{
    int64_t first[3], second[3];
    shape_item_id(shape, a, first);
    shape_item_id(shape, b, second);
    return ABS(first[0] - second[0]) + ABS(first[1] - second[1]) + ABS(first[2] - second[2]) == 1;
}

// Adds the stores that keep neighbours apart but not distant work-items, as `tile[y * 6 + x]` in a
// group more than 6 wide.
static void add_folding_stores(GHashTable *nodes, const Rehearsal *rehearsal)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    FOR_EACH_RECORD(Touch, store, rehearsal->touches)
    {
        if (!store->writes || store->is_atomic || !store->size || store->lanes ||
            (store->address.origins & (FROM_OWN_ID | FROM_LOST)) != FROM_OWN_ID)
            continue;
        void *node = (void *)store->at.node;
        void *place = GSIZE_TO_POINTER(
            hash_pair(number_hash(store->address), store->phase + (uintptr_t)node));
        const Touch *owner = g_hash_table_lookup(owners, place);
        if (!owner) {
            g_hash_table_insert(owners, place, (void *)store);
        } else if (are_neighbours(rehearsal->shape, owner->at.item, store->at.item)) {
            g_hash_table_add(shared, node);
            g_hash_table_remove(nodes, node);
        } else if (owner->at.item != store->at.item && owner->value != store->value &&
                   !g_hash_table_contains(shared, node)) {
            g_hash_table_add(nodes, node);
        }
    }
}

// The places that leave an array, and perhaps the stores that fold.
static guint count_places(const Rehearsal *rehearsal, bool with_folding)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    if (with_folding)
        add_folding_stores(nodes, rehearsal);
    FOR_EACH_RECORD(Event, event, rehearsal->events)
    {
        if (event->kind == EVENT_OUTSIDE_OBJECT || event->kind == EVENT_OUTSIDE_ARRAY)
            g_hash_table_add(nodes, (void *)event->at.node);
    }
    return g_hash_table_size(nodes);
}

// The places where the group does not fit an array.
static guint count_misfits(const Rehearsal *rehearsal)
{
    return count_places(rehearsal, true);
}

// Whether its first and last work-items leave fewer arrays than that. More can only add places.
static bool may_fit_better(Survey *survey, Shape shape, guint misfits)
{
    Rehearsal *rehearsal = shape_volume(shape) > 1 ? start(survey, shape) : NULL;
    if (rehearsal)
        rehearsal_glance(rehearsal);
    return rehearsal && count_places(rehearsal, false) < misfits;
}

static bool is_cheap(const Rehearsal *rehearsal)
{
    return rehearsal->items_meet && rehearsal_cost(rehearsal) < CHEAP_STEPS;
}

static Rehearsal *find_best_fit(Survey *survey)
{
    Rehearsal *best = NULL;
    guint fewest = G_MAXUINT;
    for (guint i = 0; i < survey->shapes->len && fewest > 0; i++) {
        Shape shape = g_array_index(survey->shapes, Shape, i);
        Rehearsal *rehearsal =
            !best || may_fit_better(survey, shape, fewest) ? survey_rehearse(survey, shape) : NULL;
        if (rehearsal && count_misfits(rehearsal) < fewest && is_cheap(rehearsal))
            rehearsal_complete(rehearsal);
        if (rehearsal && count_misfits(rehearsal) < fewest) {
            best = rehearsal;
            fewest = count_misfits(best);
        }
    }
    return best;
}

// Only if it has one.
static Rehearsal *rehearse_other_group(Survey *survey, const Rehearsal *first)
{
    Shape shape = first->shape;
    shape.group = first->other_group;
    return shape.group ? survey_rehearse(survey, shape) : NULL;
}

Survey *survey_new(Arena *arena, Decl *entry)
{
    Survey *survey = ARENA_NEW(arena, Survey);
    *survey = (Survey){.arena = arena,
                       .entry = entry,
                       .shapes = arena_array(arena, sizeof(Shape)),
                       .groups = arena_list(arena),
                       .rehearsals = arena_list(arena)};
    int64_t required[3];
    if (entry->is_kernel && function_required_group_size(entry, required))
        add_shape(survey, 7, required);
    survey->is_required = survey->shapes->len > 0;
    if (!survey->is_required)
        list_shapes(survey, start(survey, (Shape){.size = {usual_shapes[0][0][0], 1, 1}}));
    Rehearsal *first = find_best_fit(survey), *other = rehearse_other_group(survey, first);
    g_ptr_array_add(survey->groups, first);
    if (other)
        g_ptr_array_add(survey->groups, other);
    return survey;
}

static guint count_unset_reads(const Rehearsal *rehearsal)
{
    g_autoptr(GArray) reads = unset_local_reads(rehearsal);
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    FOR_EACH_RECORD(UnsetRead, read, reads)
    g_hash_table_add(nodes, (void *)read->touch->at.node);
    return g_hash_table_size(nodes);
}

static Rehearsal *try_excuse(Survey *survey, Shape shape, Rehearsal *faulty, Suspicion suspicion)
{
    // A guess keeps its proportion to the group.
    shape.guessed = faulty->shape.guessed;
    shape.guess = faulty->shape.guess * shape_volume(shape) / shape_volume(faulty->shape);
    Rehearsal *other = survey_rehearse(survey, shape);
    if (other &&
        count_misfits(other) > count_misfits(shape.guessed ? faulty : survey->groups->pdata[0]))
        return NULL;
    if (other && other->other_group && faulty->shape.group)
        other = rehearse_other_group(survey, other);
    if (other && !suspicion.is_innocent(other, suspicion.data))
        return NULL;
    if (!other || !rehearsal_complete(other))
        return faulty;
    if (!suspicion.is_innocent(other, suspicion.data))
        return NULL;
    // A group that is too small leaves its arrays partly unset.
    guint unset = count_unset_reads(other);
    if (unset && !rehearsal_complete(faulty))
        return faulty;
    return !unset || unset <= count_unset_reads(faulty) ? other : NULL;
}

static int count_dimensions(Shape shape)
{
    return (shape.size[0] > 1) + (shape.size[1] > 1) + (shape.size[2] > 1);
}

Rehearsal *survey_guess(Survey *survey, Shape shape, const Decl *parameter)
{
    shape.guessed = parameter;
    shape.guess = 2 * shape_volume(shape);
    return survey_rehearse(survey, shape);
}

// Nothing says which value was meant, so any will do: a count, a pitch, a mask or an offset.
static Rehearsal *try_other_guesses(Survey *survey, Rehearsal *faulty, Suspicion suspicion)
{
    Shape shape = faulty->shape;
    int64_t volume = shape_volume(shape);
    const int64_t guesses[] = {volume, 2, 4, 16, volume / 2, 2 * volume - 1, LOCAL_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
        shape.guess = guesses[i];
        Rehearsal *other = survey_rehearse(survey, shape);
        if (other && !suspicion.is_innocent(other, suspicion.data))
            continue;
        if (!other || !rehearsal_complete(other))
            return faulty;
        if (suspicion.is_innocent(other, suspicion.data))
            return other;
    }
    return NULL;
}

Rehearsal *survey_excuse(Survey *survey, Rehearsal *faulty, Suspicion suspicion)
{
    Shape first = {.size = {faulty->shape.size[0], faulty->shape.size[1], faulty->shape.size[2]}};
    Rehearsal *excuse = faulty->shape.guessed ? try_other_guesses(survey, faulty, suspicion) : NULL;
    int64_t id[3], least = MIN(suspicion.least_volume, shape_volume(first));
    for (guint i = 0; i < survey->shapes->len && !excuse; i++) {
        Shape shape = g_array_index(survey->shapes, Shape, i);
        if (shape_volume(shape) >= (i < survey->usual_count ? least : LEAST_OWN_VOLUME) &&
            !same_shape(shape, first) &&
            !(suspicion.needs_all_dimensions && count_dimensions(shape) < count_dimensions(first)))
            excuse = try_excuse(survey, shape, faulty, suspicion);
    }
    shape_item_id(first, suspicion.witness, id);
    for (int d = 0; d < 3 && !excuse && !survey->is_required; d++) {
        Shape smaller = first;
        smaller.size[d] = id[d];
        if (id[d] > 1 && shape_volume(smaller) >= suspicion.least_volume &&
            (excuse = try_excuse(survey, smaller, faulty, suspicion)))
            g_array_append_val(survey->shapes, smaller);
    }
    return excuse;
}
