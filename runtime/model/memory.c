// The model's memory. Each byte remembers who last wrote it and who read it, which shows races.
#include "runtime/launch/fill.h"
#include "runtime/model/machine.h"

enum { PAGE_BYTES = 512, PAGE_LIMIT = 1 << 18, WATCHED_BYTES = 4 << 20 };

// Devices often start local memory as zeros, which hide a read of it in a sum.
enum { UNWRITTEN_BYTE = 0x41 };

// A stamp is an epoch above these bits, which name a work-item of the group from 1.
enum { WHO_SEVERAL = 2047, WHO_IS_ATOMIC = 2048, EPOCH_SHIFT = 12 };

struct Page {
    gsize number;
    guint8 bytes[PAGE_BYTES];
    bool is_unread[PAGE_BYTES];
    struct {
        guint32 written, read;
    } stamps[]; // if the area is watched
};

static bool is_written_through_another(const Launch *launch, unsigned owner)
{
    for (unsigned i = 0; i < launch->count; i++)
        if (launch->arguments[i].owner == owner && !launch->arguments[i].parameter.is_read_only)
            return true;
    return false;
}

void areas_open(Machine *machine, bool watches)
{
    const Launch *launch = machine->launch;
    unsigned regions = machine->model->kernel->count[TABLE_REGIONS];
    machine->area_count = regions + (launch ? launch->count : 0);
    machine->areas = g_new0(Area, machine->area_count + 1);
    for (unsigned i = 0; i < regions; i++) {
        const Region *region = &machine->model->regions[i];
        machine->areas[i] = (Area){
            .kind = region->kind, .size = region->size, .argument = -1, .is_watched = watches};
    }
    for (unsigned i = 0; launch && i < launch->count; i++) {
        const Argument *argument = &launch->arguments[i];
        Area *area = &machine->areas[regions + i];
        *area = (Area){
            .kind = REGION_LOCAL, .size = argument->size, .argument = -1, .is_watched = watches};
        if (argument->parameter.kind == PARAMETER_LOCAL)
            continue;
        area->kind = REGION_GLOBAL;
        area->argument = (int)i;
        area->is_watched = watches && is_written_through_another(launch, i);
        area->size = !argument_owns_memory(argument) ? 0
                     : watches                       ? MAX(argument->size, WATCHED_BYTES)
                                                     : G_MAXUINT32;
    }
}

static void area_clear(Machine *machine, Area *area)
{
    machine->page_count -= area->pages ? g_hash_table_size(area->pages) : 0;
    g_clear_pointer(&area->pages, g_hash_table_unref);
    area->last = NULL;
}

void areas_close(Machine *machine)
{
    for (unsigned i = 0; i < machine->area_count; i++)
        area_clear(machine, &machine->areas[i]);
    g_free(machine->areas);
}

void areas_start_group(Machine *machine)
{
    machine->group_start = MAX(machine->local_epoch, machine->global_epoch) + 1;
    machine->local_epoch = machine->global_epoch = machine->group_start + 1;
    // Where only some work-items run, what one group wrote is of no use to the next.
    for (unsigned i = 0; i < machine->area_count; i++)
        if (machine->areas[i].kind == REGION_LOCAL || machine->page_count > PAGE_LIMIT / 2)
            area_clear(machine, &machine->areas[i]);
}

void areas_end_group(Machine *machine)
{
    machine->run.drops_values |= machine->unread > 0;
    machine->unread = 0;
}

static Page *page_of(Machine *machine, Area *area, gsize number)
{
    if (area->last && area->last->number == number)
        return area->last;
    if (!area->pages)
        area->pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Page *page = g_hash_table_lookup(area->pages, GSIZE_TO_POINTER(number));
    if (!page) {
        page = g_malloc0(sizeof *page + (area->is_watched ? PAGE_BYTES * sizeof *page->stamps : 0));
        page->number = number;
        g_hash_table_insert(area->pages, GSIZE_TO_POINTER(number), page);
        if (area->argument >= 0)
            fill_argument(&machine->launch->arguments[area->argument],
                          machine->launch->data[area->argument], number * PAGE_BYTES, PAGE_BYTES,
                          page->bytes);
        else if (area->is_watched)
            memset(page->bytes, UNWRITTEN_BYTE, PAGE_BYTES);
        if (++machine->page_count > PAGE_LIMIT)
            machine_fault(machine, FAULT_TOO_LONG, "it touches too much memory");
    }
    return area->last = page;
}

static bool is_concurrent(const Machine *machine, guint32 stamp, guint32 own)
{
    return stamp && (stamp >> EPOCH_SHIFT < machine->group_start ||
                     (stamp >> EPOCH_SHIFT == own >> EPOCH_SHIFT && ((stamp ^ own) & WHO_SEVERAL)));
}

// For accesses that do not conflict with each other, but may with a later one.
static guint32 joined(const Machine *machine, guint32 stamp, guint32 own)
{
    return !is_concurrent(machine, stamp, own) ? own : stamp | WHO_SEVERAL;
}

// As on Oclgrind, writes of the same value do not race.
static void watch(Machine *machine, const Area *area, Page *page, size_t at, const guint8 *bytes,
                  size_t size, unsigned access)
{
    bool is_local = area->kind == REGION_LOCAL;
    guint32 epoch = is_local ? machine->local_epoch : machine->global_epoch;
    guint32 own = access & ACCESS_BY_GROUP ? machine->group_start << EPOCH_SHIFT | 1
                                           : epoch << EPOCH_SHIFT | (machine->item->rank + 1) |
                                                 (access & ACCESS_ATOMIC ? WHO_IS_ATOMIC : 0);
    bool races = false;
    for (size_t i = 0; i < size; i++) {
        guint32 *written = &page->stamps[at + i].written;
        guint32 *read = &page->stamps[at + i].read;
        bool meets_write =
            is_concurrent(machine, *written, own) && !(*written & own & WHO_IS_ATOMIC);
        machine->unread -= page->is_unread[at + i];
        machine->unread += page->is_unread[at + i] = is_local && access & ACCESS_WRITE;
        if (access & ACCESS_WRITE) {
            races |= is_concurrent(machine, *read, own) ||
                     (meets_write && bytes[i] != page->bytes[at + i]);
            *written = joined(machine, *written, own);
            continue;
        }
        races |= meets_write;
        machine->run.reads_unwritten |= is_local && !*written;
        machine->run.is_doubtful |= machine->run.reads_unwritten;
        if (!(access & ACCESS_ATOMIC))
            *read = joined(machine, *read, own);
    }
    if (races)
        machine_fault(machine, is_local ? FAULT_LOCAL_RACE : FAULT_GLOBAL_RACE,
                      is_local ? "a data race in local memory" : "a data race in global memory");
}

// Each byte's old share of the digest makes way for its new one.
static void note_store(ModelRun *run, guint64 place, const guint8 *old, const guint8 *bytes,
                       size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (old[i] == bytes[i])
            continue;
        run->wrote = true;
        run->digest += random_at(place + i, bytes[i]) - random_at(place + i, old[i]);
    }
}

static void access_pages(Machine *machine, Area *area, size_t offset, guint8 *bytes, size_t size,
                         unsigned access)
{
    area->end = MAX(area->end, offset + size);
    for (size_t part = 0; size > 0; offset += part, bytes += part, size -= part) {
        Page *page = page_of(machine, area, offset / PAGE_BYTES);
        size_t at = offset % PAGE_BYTES;
        part = MIN(size, PAGE_BYTES - at);
        if (area->is_watched)
            watch(machine, area, page, at, bytes, part, access);
        if (!(access & ACCESS_WRITE)) {
            memcpy(bytes, page->bytes + at, part);
            continue;
        }
        if (area->kind == REGION_GLOBAL)
            note_store(&machine->run, POINTER_TO((guint64)area->argument) + offset,
                       page->bytes + at, bytes, part);
        memcpy(page->bytes + at, bytes, part);
    }
}

void machine_access(Machine *machine, guint64 pointer, void *bytes, size_t size, unsigned access)
{
    guint64 index = (pointer >> POINTER_OFFSET_BITS) - 1;
    guint64 offset = pointer - POINTER_TO(index);
    if (index >= machine->area_count) {
        machine_fault(machine, FAULT_POINTER, "an access through a null or wild pointer");
        return;
    }
    Area *area = &machine->areas[index];
    if (offset > area->size || size > area->size - offset) {
        if (area->kind == REGION_GLOBAL)
            machine_fault(machine, FAULT_POINTER,
                          "an access before, or far past, the start of a buffer");
        else
            machine_fault(machine, FAULT_ARRAY, "an access outside an array");
    } else if (area->kind == REGION_PRIVATE || area->kind == REGION_CONSTANT) {
        guint8 *at = offset + (area->kind == REGION_CONSTANT
                                   ? machine->model->constants[index]
                                   : machine->item->frame + machine->model->regions[index].at);
        memmove(access & ACCESS_WRITE ? at : bytes, access & ACCESS_WRITE ? bytes : at, size);
    } else {
        access_pages(machine, area, (size_t)offset, bytes, size, access);
    }
}

int machine_argument(const Machine *machine, guint64 pointer)
{
    guint64 index = (pointer >> POINTER_OFFSET_BITS) - 1;
    return index < machine->area_count ? machine->areas[index].argument : -1;
}
