#include "tool/layer/reshaping.h"

#include "tool/layer/devices.h"
#include "tool/layer/variants.h"
#include "tool/messages.h"

#include <string.h>

typedef struct {
    cl_mem owner;
    size_t begin, end;
} Extent;

static Grid grid_of(const Enqueue *call)
{
    Grid grid = {.dimensions = call->dimensions};
    for (cl_uint i = 0; i < call->dimensions; i++) {
        grid.global[i] = call->global[i];
        grid.offset[i] = call->offset ? call->offset[i] : 0;
        grid.local[i] = call->local ? call->local[i] : 0;
    }
    return grid_completed(grid);
}

static bool group_is_valid(const Enqueue *call, const Grid *grid, const Venue *venue)
{
    for (unsigned i = 0; call->local && i < MAX_DIMENSIONS; i++)
        if (!grid->local[i] || grid->local[i] > venue->target.largest_sizes[i])
            return false;
    return sizes_product(grid->local, MAX_DIMENSIONS) <= venue->largest_group;
}

// False for a buffer that no variant can take.
static bool measure_buffer(cl_mem buffer, Extent *extent, uint8_t *multiple)
{
    size_t size = 0;
    void *host_memory = NULL;
    if (next.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) != CL_SUCCESS)
        return false;
    next.clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof extent->owner,
                            &extent->owner, NULL);
    next.clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host_memory, &host_memory, NULL);
    if (extent->owner)
        next.clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof extent->begin, &extent->begin, NULL);
    extent->owner = extent->owner ? extent->owner : buffer;
    // Buffers over the host's memory are told apart by its addresses.
    if (host_memory)
        *extent = (Extent){.begin = (size_t)host_memory};
    extent->end = extent->begin + size;
    *multiple = multiple_of_bytes(&extent->begin, sizeof extent->begin);
    return size <= G_MAXUINT32 - (1U << 29);
}

static bool study_arguments(const Kernel *kernel, const KernelTraits *traits, Circumstances *launch)
{
    Extent extents[PARAMETER_LIMIT];
    unsigned count = 0;
    launch->is_distinct = !traits->has_images;
    for (guint i = 0; i < kernel->arguments->len && i < PARAMETER_LIMIT; i++) {
        const GivenArgument *given = &g_array_index(kernel->arguments, GivenArgument, i);
        if (!given->size)
            return false;
        launch->multiples[i] = traits->integers >> i & 1 && given->value
                                   ? multiple_of_bytes(given->value, given->size)
                                   : WORD_LIMIT;
        if (!(traits->buffers >> i & 1) || !given->value || !*(cl_mem *)given->value)
            continue;
        Extent *extent = memset(&extents[count++], 0, sizeof *extent);
        if (!measure_buffer(*(cl_mem *)given->value, extent, &launch->multiples[i]))
            return false;
        for (const Extent *other = extents; other < extent; other++)
            launch->is_distinct &= other->owner != extent->owner || other->end <= extent->begin ||
                                   extent->end <= other->begin;
    }
    return true;
}

static void note_unused_profile(const Kernel *kernel, const Venue *venue, const Grid *grid)
{
    g_autofree char *size = format_extents(grid->global, grid->dimensions);
    if (first_time("unused profile %s %s", kernel->build->id, kernel->name))
        say(SEVERITY_NOTE,
            "the profile of '%s' is ignored for %s work-items on %s: it was tuned "
            "for other sizes or devices",
            kernel->name, size, venue->device_name);
}

static bool is_allowed(const Plan *plan, const Target *target)
{
    return shape_lanes(&plan->shape) > 1
               ? target->may_coarsen && (target->may_regroup || !plan->shape.first)
               : target->may_regroup || (!plan->shape.first && !plan->group[0]);
}

static bool circumstances_equal(const Circumstances *a, const Circumstances *b)
{
    for (int i = 0; i < MAX_DIMENSIONS; i++)
        if (a->grid.global[i] != b->grid.global[i] || a->grid.local[i] != b->grid.local[i] ||
            a->grid.offset[i] != b->grid.offset[i])
            return false;
    return a->grid.dimensions == b->grid.dimensions && a->is_distinct == b->is_distinct &&
           !memcmp(a->multiples, b->multiples, sizeof a->multiples);
}

static Plan choose_plan(const Kernel *kernel, Venue *venue, Circumstances *launch, bool *is_tuned)
{
    const KernelTraits *traits = venue->traits;
    const Grid *grid = &launch->grid;
    const Tuned *tuned = profile_find(venue->profile, venue->device_name, grid);
    if (!tuned && venue->profile->len && settings.notes_profiles && !kernel->has_run)
        note_unused_profile(kernel, venue, grid);
    *is_tuned = tuned && !tuned->is_usual;
    if (*is_tuned && !plan_changes_launch(&tuned->plan))
        return tuned->plan;
    bool is_wanted =
        traits && (*is_tuned || venue->is_forced || may_pay(traits, grid, &venue->target));
    if (!is_wanted || !grid_may_change(grid, traits) || !study_arguments(kernel, traits, launch))
        return PLAIN_PLAN;
    *is_tuned =
        *is_tuned && plan_fits(&tuned->plan, launch) && is_allowed(&tuned->plan, &venue->target);
    if (*is_tuned)
        return tuned->plan;
    if (!circumstances_equal(launch, &venue->last_launch)) {
        venue->last_launch = *launch;
        venue->last_plan =
            (venue->is_forced ? forced_plan : sure_plan)(traits, launch, &venue->target);
    }
    return plan_fits(&venue->last_plan, launch) ? venue->last_plan : PLAIN_PLAN;
}

// The variant's kernel, with the host's arguments; or NULL.
static cl_kernel prepare_instance(const Kernel *kernel, const Variant *variant, const Grid *host)
{
    guint count = kernel->arguments->len;
    for (guint i = 0; i < count; i++) {
        const GivenArgument *given = &g_array_index(kernel->arguments, GivenArgument, i);
        if (!given->size ||
            next.clSetKernelArg(variant->instance, i, given->size, given->value) != CL_SUCCESS)
            return NULL;
    }
    guint32 words[HOST_ARGUMENT_WORDS];
    host_argument(host, words);
    return !variant->request.kernel ||
                   next.clSetKernelArg(variant->instance, count, sizeof words, words) == CL_SUCCESS
               ? variant->instance
               : NULL;
}

static void report(const Kernel *kernel, Venue *venue, const Plan *plan, const Grid *host,
                   bool is_tuned)
{
    if (plan_equal(&venue->reported, plan))
        return;
    venue->reported = *plan;
    if (first_time("reshaped %s %s", kernel->build->id, kernel->name))
        record_event(is_tuned ? EVENT_KERNEL_RAN_TUNED : EVENT_KERNEL_RAN_RESHAPED);
    g_autofree char *words = settings.explains ? plan_describe(plan) : NULL;
    if (!words || !first_time("plan %s %s %s", kernel->build->id, kernel->name, words))
        return;
    g_autofree char *size = format_extents(host->global, host->dimensions);
    say(SEVERITY_REMARK, "'%s', launched with %s work-items, runs%s with %s [%s]", kernel->name,
        size, is_tuned ? " as tuned" : "", words,
        !plan_changes_launch(plan)      ? "profile"
        : shape_lanes(&plan->shape) > 1 ? pass_name(PASS_COARSEN)
                                        : pass_name(PASS_REGROUP));
}

// A variant needs more registers than its kernel, so its groups may have to be smaller.
static void shrink_group(Plan *plan, size_t largest)
{
    for (int i = MAX_DIMENSIONS; i-- > 0;)
        while (plan->group[i] > 1 &&
               (size_t)plan->group[0] * plan->group[1] * plan->group[2] > largest)
            plan->group[i] /= 2;
}

static bool enqueue_by_plan(cl_kernel usual, Kernel *kernel, Venue *venue, const Enqueue *call)
{
    Circumstances launch = {.grid = grid_of(call)};
    bool is_tuned = false;
    Plan plan = choose_plan(kernel, venue, &launch, &is_tuned);
    if (plan_equal(&plan, &PLAIN_PLAN) || !group_is_valid(call, &launch.grid, venue))
        return false;
    bool has_variant = plan_needs_variant(&plan, venue->traits, &launch.grid);
    if (has_variant || *plan.loops) {
        VariantRequest request = {0};
        if (has_variant)
            request = plan_variant(&plan, venue->traits, &launch.grid, HOST_IN_ARGUMENT);
        const Variant *variant = find_variant(kernel->build, venue, kernel->program,
                                              has_variant ? &request : NULL, plan.loops);
        if (!variant ||
            (!venue->is_forced && !words_fit(&plan.shape, &variant->traits, 1, &launch)))
            return false;
        if (has_variant && !is_tuned)
            shrink_group(&plan, variant->largest_group);
        usual = prepare_instance(kernel, variant, &launch.grid);
    }
    Grid grid = plan_grid(&plan, &launch.grid, has_variant);
    if (!usual ||
        next.clEnqueueNDRangeKernel(call->queue, usual, grid.dimensions, grid.offset, grid.global,
                                    grid.local[0] ? grid.local : NULL, call->wait_count,
                                    call->waits, call->event) != CL_SUCCESS)
        return false;
    report(kernel, venue, &plan, &launch.grid, is_tuned);
    return true;
}

bool enqueue_reshaped(cl_kernel handle, cl_kernel usual, Kernel *kernel, const Enqueue *call)
{
    if (!kernel->build->venues || call->is_task || !call->global || call->dimensions < 1 ||
        call->dimensions > MAX_DIMENSIONS || kernel->has_exec_info || kernels_may_change_unseen())
        return false;
    cl_device_id device = queue_device(call->queue);
    Venue *venue = device ? find_venue(kernel->build, handle, kernel->name, device) : NULL;
    if (!venue || (!venue->traits && !venue->profile->len) ||
        kernel->arguments->len != venue->argument_count)
        return false;
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&venue->lock);
    return enqueue_by_plan(usual, kernel, venue, call);
}
