// Sums up a kernel for whoever chooses its shape, from its addresses and from trial fusions.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"
#include "passes/launch/writer.h"

#include <string.h>

enum { NEAR_BYTES = 64, FAR = -1, UNKNOWN = -2 };

typedef struct {
    const Survey *survey;
    const Lanes *lanes; // with every dimension merged
    const Positions *positions;
    GPtrArray *objects; // of Node: the accesses of the kernel's own body
    GPtrArray *vectors; // of Node: its calls of vloadN() and vstoreN()
    bool has_hidden_accesses;
} Study;

// The bytes from one work-item's access to the next one's, or FAR or UNKNOWN.
static int spacing(const Study *study, const Node *object, int dimension)
{
    Arena *arena = object->span.source->unit->arena;
    const Node *pointer = moved_pointer(object);
    const Linear *address = position_of(study->positions, pointer ? pointer : object);
    if (!(node_spread(study->lanes, object) >> dimension & 1))
        return 0;
    const Linear *slope = linear_slope(arena, address, study->positions->ids[dimension]);
    int64_t bytes;
    if (!slope || hidden_spread(study->positions, address) >> dimension & 1)
        return UNKNOWN;
    return linear_is_constant(slope, &bytes) && ABS(bytes) <= NEAR_BYTES ? (int)ABS(bytes) : FAR;
}

static bool is_table_read(const Node *object)
{
    return object->kind == NODE_SUBSCRIPT && !object_is_written(object) &&
           node_skip_implicit(object->kids[1])->type->size == 1;
}

// Another dimension comes first only if no access that walks along dimension 0 would cease to.
static int walking_dimension(const Study *study)
{
    for (int dimension = 1; dimension < 3 && !study->has_hidden_accesses && !study->vectors->len;
         dimension++) {
        bool gains = false, loses = study->survey->has_images;
        FOR_EACH (const Node, object, study->objects) {
            int now = spacing(study, object, 0), then = spacing(study, object, dimension);
            gains |= now == FAR && then > 0;
            loses |= then == UNKNOWN ? !is_table_read(object) : now >= 0 && then == FAR;
        }
        if (gains && !loses)
            return dimension;
    }
    return 0;
}

static Study study_kernel(const Survey *survey)
{
    Study study = {.survey = survey,
                   .lanes = lanes_analyse(survey, SPREAD_ALL),
                   .objects = arena_list(survey->kernel->span.source->unit->arena),
                   .vectors = arena_list(survey->kernel->span.source->unit->arena)};
    study.positions = estimate_positions(study.lanes);
    FOR_EACH_NODE (node, function_body(survey->kernel)) {
        const Node *object = accessed_object(node);
        if (object)
            g_ptr_array_add(study.objects, (void *)object);
        const Node *pointer = moved_pointer(node);
        if (pointer && builtin_argument(pointer)->type->element->space == SPACE_GLOBAL) {
            g_ptr_array_add(study.vectors, node);
            continue;
        }
        if (node->kind != NODE_CALL || builtin_kind(node) == BUILTIN_PURE)
            continue;
        Effects effects =
            node->decl->is_builtin ? node_effects(node) : function_effects(node->decl);
        study.has_hidden_accesses |= (effects.reads | effects.writes) & SPACE_BIT(SPACE_GLOBAL);
    }
    return study;
}

// Writes the fused body, only to see how it turns out.
static Writer try_shape(const Survey *survey, LaunchShape shape)
{
    VariantRequest *request = ARENA_NEW(survey->kernel->span.source->unit->arena, VariantRequest);
    *request = (VariantRequest){.shape = shape, .local = {1, 1, 1}};
    Writer writer = writer_new(survey, request);
    write_fused_body(&writer);
    return writer;
}

static bool runs_together(const Study *study, const Writer *trial)
{
    if (trial->is_stuck || trial->lanes->often_parts)
        return false;
    FOR_EACH_NODE (node, function_body(study->survey->kernel)) {
        if (node_is_loop(node) && lanes_run_apart(trial->lanes, node))
            return false;
    }
    return true;
}

static void try_words(const Study *study, KernelTraits *traits, int widest)
{
    // Interleaved fields fill more than one word of each lane's.
    int lanes = WORD_LIMIT / widest;
    FOR_EACH (const Node, object, study->objects) {
        while (lanes > 4 && lanes * spacing(study, object, traits->first) > 2 * WORD_LIMIT)
            lanes /= 2;
    }
    if (lanes < 2)
        return;
    Writer trial =
        try_shape(study->survey, (LaunchShape){traits->first, {lanes, 1}, 1, WORD_LIMIT, true, 0});
    memcpy(traits->multiples, trial.multiples, sizeof traits->multiples);
    if (!runs_together(study, &trial))
        return;
    FOR_EACH (const Node, object, study->objects) {
        bool is_promoted = g_hash_table_contains(trial.stand_ins, object);
        if (spacing(study, object, traits->first) > 0 && !is_promoted &&
            !g_hash_table_contains(trial.widened, object))
            return;
    }
    traits->wide_lanes = lanes;
}

// Neighbouring cells of one buffer come from the cache, so each buffer counts once.
static int streamed_bytes(const Study *study, int dimension, bool (*counts)(const Node *object))
{
    int total = 0;
    FOR_EACH (const Decl, parameter, study->survey->kernel->parameters) {
        int most = 0;
        FOR_EACH (const Node, object, study->objects) {
            if (parameter->type->kind == TYPE_POINTER && counts(object) &&
                g_ptr_array_find(object_roots(object).decls, parameter, NULL))
                most = MAX(most, spacing(study, object, dimension));
        }
        total += most;
    }
    return total;
}

static void study_accesses(const Study *study, KernelTraits *traits)
{
    LaunchShape square = {traits->first, {2, 2}, 1, 1, true, 0};
    Spread across = 1U << traits->first, down = 1U << shape_host_dimension(&square, 1), shared = 0;
    int widest = 0;
    traits->streams = traits->is_regular = !study->has_hidden_accesses;
    FOR_EACH (const Node, object, study->objects) {
        int bytes = spacing(study, object, traits->first);
        Spread spread = node_spread(study->lanes, object) & (across | down);
        traits->streams &= bytes >= 0 || is_table_read(object);
        traits->walks_rows |= bytes == FAR && node_repeater(object);
        traits->is_regular &= bytes != UNKNOWN;
        widest = bytes > 0 ? MAX(widest, (int)object->type->size) : widest;
        if (node_repeater(object) && (spread == across || spread == down))
            shared |= spread;
    }
    traits->bytes = streamed_bytes(study, traits->first, object_is_read) +
                    streamed_bytes(study, traits->first, object_is_written);
    FOR_EACH (const Node, call, study->vectors) {
        int bytes = spacing(study, call, traits->first);
        traits->streams &= bytes >= 0;
        traits->is_regular = false; // lanes cannot share or widen these
        traits->bytes += MAX(bytes, 0);
    }
    Writer trial = try_shape(study->survey, square);
    traits->fuses = runs_together(study, &trial);
    FOR_EACH (const Decl, local, study->survey->kernel->locals)
        traits->fuses &= local->type->kind != TYPE_ARRAY;
    traits->tiles = traits->fuses && shared == (across | down);
    if (widest && !study->has_hidden_accesses && !study->vectors->len)
        try_words(study, traits, widest);
}

static bool repeats(const Survey *survey)
{
    FOR_EACH (Decl, function, survey->functions) {
        FOR_EACH_NODE (node, function_body(function)) {
            if (node->kind == NODE_GOTO || (node_is_loop(node) && !loop_runs_once(node)))
                return true;
        }
    }
    return false;
}

KernelTraits kernel_traits(const Survey *survey)
{
    KernelTraits traits = {.asks_groups = survey->asks_groups,
                           .has_loops = survey->has_loops,
                           .has_atomics = survey->has_atomics,
                           .has_images = survey->has_images,
                           .has_floats = survey->has_floats,
                           .weight = survey->weight};
    g_strlcpy(traits.name, survey->kernel->name, sizeof traits.name);
    FOR_EACH (const Decl, parameter, survey->kernel->parameters) {
        traits.buffers |= (uint64_t)(parameter->type->kind == TYPE_POINTER) << parameter_index;
        traits.integers |= (uint64_t)(parameter->type->kind == TYPE_INTEGER) << parameter_index;
    }
    enum { STUDY_LIMIT = 2000 };
    traits.is_studied = function_body(survey->kernel)->size <= STUDY_LIMIT;
    traits.rounds_alike = !survey->has_floats;
    traits.repeats = survey->has_loops && (!traits.is_studied || repeats(survey));
    if (traits.is_studied) {
        Study study = study_kernel(survey);
        traits.rounds_alike = traits.rounds_alike || !lanes_may_round_anew(study.lanes);
        traits.first = walking_dimension(&study);
        study_accesses(&study, &traits);
    }
    return traits;
}
