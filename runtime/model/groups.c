// Runs a launch group by group. Within a group, each work-item runs up to the next barrier in turn.
#include "runtime/launch/fill.h"
#include "runtime/model/machine.h"

enum { FRAME_BYTES_LIMIT = 64 << 20, CHOSEN_GROUP = 64, SPREAD_ITEMS = 48, SPREAD_GROUPS = 4 };

// The bits of an OpenCL C sampler: normalised, then the addressing mode, then the filter.
static guint64 sampler_bits(SamplerMode mode)
{
    return mode.normalized | (mode.addressing % 8) << 1 | (mode.filter % 2 + 1) << 4;
}

static void pass_arguments(Machine *machine, Item *item)
{
    const KernelModel *kernel = machine->model->kernel;
    const Launch *launch = machine->launch;
    const Operand *parameters = (const Operand *)machine->model->file->tables[TABLE_PARAMETERS] +
                                kernel->first[TABLE_PARAMETERS];
    machine->item = item;
    for (unsigned i = 0; i < launch->passed_count; i++) {
        const Argument *argument = &launch->arguments[launch->passed[i]];
        if (argument->parameter.kind == PARAMETER_VALUE)
            fill_argument(argument, launch->data[launch->passed[i]], 0, parameters[i].size,
                          item->frame + parameters[i].at);
        else if (argument->parameter.kind == PARAMETER_SAMPLER)
            put_bits(machine, &parameters[i], 0, sampler_bits(argument->sampler));
        else if (parameter_is_buffer(&argument->parameter) && argument->fill.kind == FILL_NULL)
            put_bits(machine, &parameters[i], 0, 0);
        else
            put_bits(machine, &parameters[i], 0,
                     POINTER_TO(kernel->count[TABLE_REGIONS] + argument->owner) + argument->shift);
    }
}

static void start_item(Machine *machine, Item *item, unsigned rank)
{
    const size_t *local = machine->grid.local;
    *item = (Item){
        .frame = item->frame,
        .rank = rank,
        .local_id = {rank % local[0], rank / local[0] % local[1], rank / local[0] / local[1]}};
    pass_arguments(machine, item);
    machine->run.items++;
}

static unsigned group_items(const Machine *machine)
{
    return (unsigned)sizes_product(machine->grid.local, MAX_DIMENSIONS);
}

static void run_in_step(Machine *machine, Item *items)
{
    unsigned count = group_items(machine);
    for (unsigned rank = 0; rank < count; rank++)
        start_item(machine, &items[rank], rank);
    while (!items->is_done && !machine->run.fault) {
        for (unsigned rank = 0; rank < count; rank++) {
            machine_resume(machine, &items[rank]);
            if (items[rank].next != items->next)
                machine_fault(machine, FAULT_DIVERGENCE,
                              "a barrier or wait that only some work-items reach");
        }
        machine->local_epoch += machine->fences & FENCE_LOCAL ? 1 : 0;
        machine->global_epoch += machine->fences & FENCE_GLOBAL ? 1 : 0;
    }
}

// The group that holds this work-item. Without barriers, that work-item can run alone.
static void run_group(Machine *machine, Item *items, const size_t *id, bool whole)
{
    unsigned wanted = 0;
    for (unsigned d = MAX_DIMENSIONS; d-- > 0;) {
        machine->group_id[d] = id[d] / machine->grid.local[d];
        wanted = (unsigned)(wanted * machine->grid.local[d] + id[d] % machine->grid.local[d]);
    }
    areas_start_group(machine);
    if (machine->model->has_barriers) {
        run_in_step(machine, items);
        areas_end_group(machine);
        return;
    }
    for (unsigned rank = whole ? 0 : wanted; rank < (whole ? group_items(machine) : wanted + 1);
         rank++) {
        start_item(machine, items, rank);
        machine_resume(machine, items);
    }
}

static void visit_all(Machine *machine, Item *items)
{
    const Grid *grid = &machine->grid;
    size_t id[MAX_DIMENSIONS];
    for (id[2] = 0; id[2] < grid->global[2] && !machine->run.fault; id[2] += grid->local[2])
        for (id[1] = 0; id[1] < grid->global[1] && !machine->run.fault; id[1] += grid->local[1])
            for (id[0] = 0; id[0] < grid->global[0] && !machine->run.fault; id[0] += grid->local[0])
                run_group(machine, items, id, true);
}

static void visit_some(Machine *machine, Item *items, Visit visit)
{
    const Grid *grid = &machine->grid;
    unsigned count = visit == VISIT_CORNERS         ? 1U << grid->dimensions
                     : machine->model->has_barriers ? SPREAD_GROUPS
                                                    : SPREAD_ITEMS;
    for (unsigned sample = 0; sample < count && !machine->run.fault; sample++) {
        size_t id[MAX_DIMENSIONS];
        for (unsigned d = 0; d < MAX_DIMENSIONS; d++) {
            size_t last = grid->global[d] - 1;
            size_t inset = (machine->model->has_barriers ? grid->local[d] : 1) << sample / 4 % 12;
            id[d] = visit == VISIT_CORNERS ? (sample >> d & 1 ? 0 : last)
                    : sample % 4           ? random_at(sample, d) % grid->global[d]
                                           : last - MIN(inset, last / 2);
        }
        run_group(machine, items, id, false);
    }
}

static Grid whole_grid(Grid grid)
{
    bool is_chosen = !grid.local[0];
    for (unsigned d = 0; d < MAX_DIMENSIONS; d++) {
        grid.global[d] = MAX(grid.global[d], 1);
        grid.local[d] = is_chosen && d == 0 ? CHOSEN_GROUP : MAX(grid.local[d], 1);
        while (grid.global[d] % grid.local[d])
            grid.local[d]--;
    }
    return grid;
}

ModelRun model_run(Model *model, const Launch *launch, Visit visit, guint64 step_limit,
                   size_t *ends)
{
    const KernelModel *kernel = model->kernel;
    Machine machine = {.model = model,
                       .launch = launch,
                       .grid = whole_grid(launch->grid),
                       .step_limit = step_limit,
                       .run.is_approximate = model->setup_is_approximate};
    memset(model->fresh, 0, model->step_count);
    guint64 group = sizes_product(machine.grid.local, MAX_DIMENSIONS);
    size_t frames = model->has_barriers ? group : 1;
    if (launch->passed_count != kernel->count[TABLE_PARAMETERS] || group > LARGEST_MODEL_GROUP ||
        frames * kernel->frame_bytes > FRAME_BYTES_LIMIT)
        return (ModelRun){
            .fault = FAULT_TOO_LONG, .reason = "it is too large to follow", .is_approximate = true};
    g_autofree Item *items = g_new0(Item, frames);
    g_autofree guint8 *memory = g_malloc_n(frames, kernel->frame_bytes);
    for (size_t i = 0; i < frames; i++)
        items[i].frame =
            memcpy(memory + i * kernel->frame_bytes, model->frame, kernel->frame_bytes);
    areas_open(&machine, visit == VISIT_ALL);
    if (visit == VISIT_ALL)
        visit_all(&machine, items);
    else
        visit_some(&machine, items, visit);
    for (unsigned i = 0; ends && i < launch->count; i++)
        ends[i] = machine.areas[kernel->count[TABLE_REGIONS] + i].end;
    areas_close(&machine);
    return machine.run;
}
