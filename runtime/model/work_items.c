// The model's built-ins that concern work-items and memory, such as get_global_id() and vload4().
#include "runtime/launch/images.h"
#include "runtime/model/machine.h"

#include <math.h>

enum {
    COPY_LIMIT = 1 << 24,
    SAMPLER_MODES = 14,
    SAMPLER_NONE = 0,
    SAMPLER_CLAMP = 4,
    SAMPLER_REPEAT = 6
};

static guint64 bits_of(const Call *call, unsigned index)
{
    return (guint64)get_bits(call->machine, argument_of(call, index), 0);
}

static void clear_result(const Call *call)
{
    memset(lane_at(call->machine, call->to, 0), 0, call->to->size);
}

static void give_up(const Call *call)
{
    call->machine->run.is_approximate = true;
    clear_result(call);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define QUERY(name, beyond, value)                                                                 \
    static void name(const Call *call)                                                             \
    {                                                                                              \
        const Machine *machine = call->machine;                                                    \
        const Grid *grid G_GNUC_UNUSED = &machine->grid;                                           \
        guint64 d = bits_of(call, 0);                                                              \
        put_bits(machine, call->to, 0, d < MAX_DIMENSIONS ? (value) : (beyond));                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
QUERY(global_id, 0,
      grid->offset[d] + machine->group_id[d] * grid->local[d] + machine->item->local_id[d])
QUERY(local_id, 0, machine->item->local_id[d])
QUERY(group_id, 0, machine->group_id[d])
QUERY(global_offset, 0, grid->offset[d])
QUERY(global_size, 1, grid->global[d])
QUERY(local_size, 1, grid->local[d])
QUERY(group_count, 1, grid->global[d] / grid->local[d])

static void work_dimensions(const Call *call)
{
    put_bits(call->machine, call->to, 0, call->machine->grid.dimensions);
}

static void local_linear_id(const Call *call)
{
    put_bits(call->machine, call->to, 0, call->machine->item->rank);
}

// As on Oclgrind, a wait for copies is a barrier.
static void wait_for_group(const Call *call)
{
    call->machine->item->is_waiting = true;
    call->machine->fences = call->name[0] == 'w' && call->name[1] == 'a'
                                ? FENCE_LOCAL | FENCE_GLOBAL
                                : (unsigned)bits_of(call, 0);
}

bool built_in_waits(const BuiltIn *built_in)
{
    return built_in->call == wait_for_group;
}

// The first work-item makes the whole copy at once.
static void copy_for_group(const Call *call)
{
    Machine *machine = call->machine;
    guint64 to = bits_of(call, 0);
    guint64 from = bits_of(call, 1);
    guint8 element[128];
    size_t size = MIN(argument_of(call, 0)->target_size, sizeof element);
    guint64 stride = strstr(call->name, "strided") ? bits_of(call, 3) : 1;
    bool gathers = machine_argument(machine, from) >= 0;
    guint64 count = machine->item->rank == 0 ? bits_of(call, 2) : 0;
    for (guint64 i = 0; i < MIN(count, COPY_LIMIT) && !machine->run.fault; i++) {
        machine_access(machine, from + i * size * (gathers ? stride : 1), element, size,
                       ACCESS_BY_GROUP);
        machine_access(machine, to + i * size * (gathers ? 1 : stride), element, size,
                       ACCESS_BY_GROUP | ACCESS_WRITE);
        machine->run.steps++;
    }
    clear_result(call);
}

// vloadN and vstoreN, of halves too.
static void move_vector(const Call *call)
{
    Machine *machine = call->machine;
    unsigned stores = call->name[1] == 's';
    const Operand *value = stores ? argument_of(call, 0) : call->to;
    bool of_halves = strstr(call->name, "_half");
    size_t width = of_halves ? number_size(NUMBER_HALF) : lane_bytes(value);
    size_t step = value->lanes == 3 && strstr(call->name, "a_half") ? 4 : value->lanes;
    guint64 pointer = bits_of(call, stores + 1) + bits_of(call, stores) * step * width;
    guint8 halves[32] = {0};
    for (unsigned lane = 0; of_halves && stores && lane < value->lanes; lane++)
        number_store(NUMBER_HALF, get_number(machine, value, lane), halves + lane * width);
    machine_access(machine, pointer, of_halves ? halves : lane_at(machine, value, 0),
                   value->lanes * width, stores ? ACCESS_WRITE : ACCESS_READ);
    for (unsigned lane = 0; of_halves && !stores && lane < value->lanes; lane++)
        put_number(machine, value, lane, number_load(NUMBER_HALF, halves + lane * width));
}

static void update_atomically(const Call *call)
{
    static const char *const kinds[] = {"add", "sub",  "inc",     "dec", "and", "or",
                                        "xor", "xchg", "cmpxchg", "min", "max"};
    Machine *machine = call->machine;
    const Operand *old = call->to;
    size_t kind = 0;
    while (kind < G_N_ELEMENTS(kinds) && !g_str_equal(strchr(call->name, '_') + 1, kinds[kind]))
        kind++;
    if (kind == G_N_ELEMENTS(kinds)) {
        give_up(call);
        return;
    }
    machine_access(machine, bits_of(call, 0), lane_at(machine, old, 0), old->size, ACCESS_ATOMIC);
    guint64 a = (guint64)get_bits(machine, old, 0);
    guint64 b = bits_of(call, MIN(call->count - 1, 1));
    bool is_less = is_signed(old) ? (gint64)a < (gint64)b : a < b;
    const guint64 results[] = {a + b,
                               a - b,
                               a + 1,
                               a - 1,
                               a & b,
                               a | b,
                               a ^ b,
                               b,
                               a == b ? bits_of(call, call->count - 1) : a,
                               is_less ? a : b,
                               is_less ? b : a};
    guint8 bytes[8];
    number_store_bits((NumberType)old->type, results[kind], bytes);
    machine_access(machine, bits_of(call, 0), bytes, old->size, ACCESS_ATOMIC | ACCESS_WRITE);
}

static const Argument *image_of(const Call *call)
{
    int index = machine_argument(call->machine, bits_of(call, 0));
    const Argument *argument = index < 0 ? NULL : &call->machine->launch->arguments[index];
    if (argument && argument->parameter.kind == PARAMETER_IMAGE)
        return argument;
    give_up(call);
    return NULL;
}

static void image_size(const Call *call)
{
    const Argument *image = image_of(call);
    unsigned first = !image                         ? 0
                     : strstr(call->name, "height") ? 1
                     : strstr(call->name, "depth")  ? 2
                     : strstr(call->name, "array")
                         ? image_dimensions(image->parameter.image_type) - 1
                         : 0;
    for (unsigned lane = 0; image && lane < call->to->lanes; lane++)
        put_bits(call->machine, call->to, lane,
                 first + lane < MAX_DIMENSIONS ? image->image.extent[first + lane] : 0);
}

// The offset of the nearest pixel, or -1 for the border's.
static gint64 find_pixel(const Call *call, const Argument *image, const Operand *place,
                         guint64 sampler)
{
    gint64 offset = 0;
    for (unsigned d = MIN(image_dimensions(image->parameter.image_type), place->lanes); d-- > 0;) {
        Number extent = (Number)image->image.extent[d];
        Number at = floorl(get_number(call->machine, place, d) *
                           (sampler & 1 && is_real(place) ? extent : 1));
        call->machine->run.is_doubtful |= !isfinite(at);
        if (!(at >= 0 && at < extent)) {
            if ((sampler & SAMPLER_MODES) == SAMPLER_NONE)
                machine_fault(call->machine, FAULT_ARRAY, "an access outside an image");
            if ((sampler & SAMPLER_MODES) == SAMPLER_CLAMP || !isfinite(at))
                return -1;
            at = (sampler & SAMPLER_MODES) >= SAMPLER_REPEAT ? at - floorl(at / extent) * extent
                                                             : at;
            at = fminl(fmaxl(at, 0), extent - 1);
        }
        offset = offset * (gint64)extent + (gint64)at;
    }
    return offset * (gint64)image->parameter.element.size;
}

// Filtering is left out, and only formats of four whole words are exact. A value that is a little
// wrong seldom changes an address.
static void move_pixel(const Call *call)
{
    Machine *machine = call->machine;
    const Argument *image = image_of(call);
    if (!image)
        return;
    bool writes = call->name[0] == 'w';
    bool has_sampler = !writes && call->count > 2;
    const Operand *value = writes ? argument_of(call, call->count - 1) : call->to;
    gint64 offset = find_pixel(call, image, argument_of(call, 1 + has_sampler),
                               has_sampler ? bits_of(call, 1) : SAMPLER_NONE);
    ElementType pixel = image->parameter.element;
    machine->run.is_approximate |= pixel.size != value->size;
    if (!writes)
        clear_result(call);
    if (offset >= 0)
        machine_access(machine, bits_of(call, 0) + (guint64)offset, lane_at(machine, value, 0),
                       MIN(pixel.size, value->size), writes ? ACCESS_WRITE : ACCESS_READ);
}

const BuiltIn work_item_built_ins[] = {
    {"get_global_id", 1, global_id, NULL},
    {"get_local_id", 1, local_id, NULL},
    {"get_group_id", 1, group_id, NULL},
    {"get_global_offset", 1, global_offset, NULL},
    {"get_global_size", 1, global_size, NULL},
    {"get_local_size", 1, local_size, NULL},
    {"get_enqueued_local_size", 1, local_size, NULL},
    {"get_num_groups", 1, group_count, NULL},
    {"get_work_dim", 0, work_dimensions, NULL},
    {"get_local_linear_id", 0, local_linear_id, NULL},
    {"barrier", 1, wait_for_group, NULL},
    {"work_group_barrier", 1, wait_for_group, NULL},
    {"wait_group_events", 2, wait_for_group, NULL},
    {"async_work_group_copy", 4, copy_for_group, NULL},
    {"async_work_group_strided_copy", 5, copy_for_group, NULL},
    {"vload*", 2, move_vector, NULL},
    {"vstore*", 3, move_vector, NULL},
    {"atomic_*", 1, update_atomically, NULL},
    {"atom_*", 1, update_atomically, NULL},
    {"get_image_channel*", 1, give_up, NULL},
    {"get_image_*", 1, image_size, NULL},
    {"read_image*", 2, move_pixel, NULL},
    {"write_image*", 3, move_pixel, NULL},
    {"printf", 0, clear_result, NULL},
    {"prefetch", 0, clear_result, NULL},
    {"mem_fence", 0, clear_result, NULL},
    {"read_mem_fence", 0, clear_result, NULL},
    {"write_mem_fence", 0, clear_result, NULL},
    {0},
};
