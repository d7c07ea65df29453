#include "testsuite/fuzz/host/groups.h"
#include "testsuite/fuzz/host/layout.h"
#include "testsuite/fuzz/host/memory.h"

#include <stdint.h>
#include <string.h>
#include <ucontext.h>

enum { COPY_LIMIT = 4096, STACK_SIZE = 1 << 20 };

typedef struct {
    uint8_t *to;
    const uint8_t *from;
    size_t to_step, from_step, count, size;
} Transfer;

typedef struct {
    Transfer transfer;
    size_t event; // one more than the index of the copy that made it
    bool is_awaited;
} Copy;

typedef struct {
    ucontext_t context;
    size_t id[3];
    size_t copies; // that it has reached
    bool has_ended;
} Item;

static struct {
    const Grid *grid;
    CopyOrder order;
    void (*work_item)(void);
    size_t group, size[3], item_count, copy_count;
    Item items[GROUP_LIMIT], *item;
    Copy copies[COPY_LIMIT];
    ucontext_t scheduler;
    const char *fault;
} run;

// builtins.cl calls these.
size_t host_local_id(unsigned dimension);
size_t host_local_size(unsigned dimension);
size_t host_group_id(unsigned dimension);
size_t host_global_id(unsigned dimension);
size_t host_global_size(unsigned dimension);
size_t host_global_offset(unsigned dimension);
void host_barrier(void);
size_t host_copy(void *to, const void *from, size_t count, size_t size, size_t stride,
                 size_t event);
void host_wait(int count, const size_t *events);

size_t host_local_id(unsigned dimension)
{
    return run.item->id[dimension];
}

size_t host_local_size(unsigned dimension)
{
    return run.size[dimension];
}

size_t host_group_id(unsigned dimension)
{
    return dimension ? 0 : run.group;
}

size_t host_global_id(unsigned dimension)
{
    return run.grid->offset[dimension] + host_group_id(dimension) * run.grid->local[dimension] +
           run.item->id[dimension];
}

size_t host_global_size(unsigned dimension)
{
    return run.grid->global[dimension];
}

size_t host_global_offset(unsigned dimension)
{
    return run.grid->offset[dimension];
}

void host_barrier(void)
{
    if (run.item_count > 1)
        swapcontext(&run.item->context, &run.scheduler);
}

static void transfer(const Transfer *copy)
{
    bool is_dense = copy->to_step == copy->from_step;
    size_t size = is_dense ? copy->count * copy->size : copy->size;
    for (size_t i = 0; i < (is_dense ? 1 : copy->count); i++) {
        uint8_t *to = copy->to + i * copy->to_step;
        const uint8_t *from = copy->from + i * copy->from_step;
        note_access(false, (uintptr_t)from, size, copy->size);
        note_access(true, (uintptr_t)to, size, copy->size);
        memcpy(to, from, size);
    }
}

static bool is_live(size_t event)
{
    return event - 1 < run.copy_count && !run.copies[event - 1].is_awaited;
}

size_t host_copy(void *to, const void *from, size_t count, size_t size, size_t stride, size_t event)
{
    bool is_outgoing = is_global(to);
    Transfer wanted = {
        to,    from, is_outgoing ? stride * size : size, is_outgoing ? size : stride * size,
        count, size};
    size_t index = run.item->copies++;
    if (index >= COPY_LIMIT) {
        run.fault = "makes too many copies";
        return 0;
    }
    Copy *copy = &run.copies[index];
    if (index == run.copy_count) {
        if (event && !is_live(event))
            run.fault = "joins a copy to a stale event";
        *copy = (Copy){wanted, event ? event : index + 1, false};
        run.copy_count++;
        if (run.order == COPY_AT_ONCE)
            transfer(&wanted);
    } else if (memcmp(&copy->transfer, &wanted, sizeof wanted) != 0) {
        run.fault = "has work-items that differ in a copy";
    }
    return copy->event;
}

// A wait is no barrier. The first work-item runs ahead, so it is the one that completes the copies.
void host_wait(int count, const size_t *events)
{
    if (run.item != run.items)
        return;
    for (int i = 0; i < count; i++)
        if (events[i] && !is_live(events[i]))
            run.fault = "waits for a stale event";
    for (size_t index = run.copy_count; index-- > 0;) {
        Copy *copy = &run.copies[index];
        for (int i = 0; i < count && !copy->is_awaited; i++) {
            copy->is_awaited = copy->event == events[i];
            if (copy->is_awaited && run.order == COPY_LATE_AND_BACKWARDS)
                transfer(&copy->transfer);
        }
    }
}

static void run_item(void)
{
    run.work_item();
    run.item->has_ended = true;
}

static void interleave_items(void)
{
    static _Alignas(16) char stacks[GROUP_LIMIT][STACK_SIZE];
    for (size_t i = 0; i < run.item_count; i++) {
        ucontext_t *context = &run.items[i].context;
        getcontext(context);
        context->uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_SIZE};
        context->uc_link = &run.scheduler;
        makecontext(context, run_item, 0);
    }
    while (!run.items->has_ended && !run.fault)
        for (run.item = run.items; run.item < run.items + run.item_count; run.item++) {
            swapcontext(&run.scheduler, &run.item->context);
            if (run.item->has_ended != run.items->has_ended || run.item->copies != run.copy_count)
                run.fault = "has work-items that differ in reaching a barrier or a copy";
        }
}

static void run_group(void)
{
    const size_t *size = run.size;
    run.item_count = size[0] * size[1] * size[2];
    run.copy_count = 0;
    for (size_t i = 0; i < run.item_count; i++)
        run.items[i] = (Item){.id = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}};
    run.item = run.items;
    if (run.item_count == 1)
        run_item();
    else
        interleave_items();
    for (size_t i = 0; i < run.copy_count; i++)
        if (!run.copies[i].is_awaited)
            run.fault = "ends with a copy in flight";
}

const char *run_grid(const Grid *grid, CopyOrder order, void (*work_item)(void))
{
    run.grid = grid;
    run.order = order;
    run.work_item = work_item;
    run.fault = NULL;
    memcpy(run.size, grid->local, sizeof run.size);
    for (run.group = 0; run.group * grid->local[0] < grid->global[0]; run.group++) {
        size_t left = grid->global[0] - run.group * grid->local[0];
        run.size[0] = left < grid->local[0] ? left : grid->local[0];
        run_group();
    }
    return run.fault;
}
