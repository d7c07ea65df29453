// Groups accesses into wide streams, which touch no byte that the region itself might not.

#include "passes/loops/extents.h"

// How far beyond one stride a loop's window may reach, and how far apart its parts may lie.
enum { WIDEST_WINDOW = 64, WIDEST_GAP = 16, OFFSET_LIMIT = 4096, PADDED_STRIDE_LIMIT = 8 };

static const char irregular[] = "its addresses do not move by a constant number of bytes";

// Accesses whose addresses differ by constants and inner counters.
typedef struct {
    const Linear *terms;
    int64_t stride;
    int period;
    bool stores;
    GPtrArray *accesses;
    GArray *offsets; // of int64_t: the bytes that are certain, on the first iteration
} Family;

static bool is_inner_counter(const AccessPlan *plan, const Atom *atom)
{
    return g_hash_table_contains(plan->trace->counts, atom_counter(atom));
}

// The term that the loop's own counter moves; its atom is NULL if there is none.
static Term moving_term(const AccessPlan *plan, const Linear *address)
{
    for (int i = 0; plan->trace->counter && i < address->count; i++)
        if (atom_counter(address->terms[i].atom) == plan->trace->counter)
            return address->terms[i];
    return (Term){0};
}

// Whether each iteration's address is one known byte, a constant distance from the last.
static bool is_regular(const AccessPlan *plan, const Access *access)
{
    const Linear *address = access->address;
    for (int i = 0; address && i < address->count; i++) {
        const Atom *atom = address->terms[i].atom, *counter = atom_counter(atom);
        if (counter && counter != plan->trace->counter && !is_inner_counter(plan, atom))
            return false;
        if (counter && counter != atom && access->writes)
            return false;
        for (int j = 0; counter && j < i; j++)
            if (atom_counter(address->terms[j].atom) == counter)
                return false;
    }
    // A table of the program's own is best left to the compiler, which can see into it.
    const Atom *root = address_root(address);
    if (!linear_is_exact(address) || !root || root->kind == ATOM_ADDRESS)
        return false;
    Extent extent = linear_extent(plan, address);
    return extent.low && !extent.pitch && extent.width <= OFFSET_LIMIT;
}

static void add_offsets(const AccessPlan *plan, GArray *offsets, const Access *access, int term,
                        int64_t offset)
{
    const Linear *address = access->address;
    if (term == address->count) {
        for (int64_t byte = offset; byte < offset + access->size; byte++)
            g_array_append_val(offsets, byte);
        return;
    }
    const Atom *atom = address->terms[term].atom;
    for (int64_t value = 0; value <= (is_inner_counter(plan, atom) ? atom->high : 0); value++)
        add_offsets(plan, offsets, access, term + 1, offset + value * address->terms[term].scale);
}

static void add_to_family(const AccessPlan *plan, GPtrArray *families, const Access *access,
                          bool stores)
{
    const Linear *low = linear_extent(plan, access->address).low;
    Term moving = moving_term(plan, access->address);
    int period = moving.atom && moving.atom->divisor ? (int)moving.atom->divisor : 1;
    Family *family = NULL;
    FOR_EACH (Family, known, families) {
        if (known->stores == stores && known->stride == moving.scale && known->period == period &&
            linear_same_terms(known->terms, low))
            family = known;
    }
    if (!family) {
        family = ARENA_NEW(plan->arena, Family);
        *family = (Family){linear_offset(plan->arena, low, -low->low, -low->low),
                           moving.scale,
                           period,
                           stores,
                           arena_list(plan->arena),
                           arena_array(plan->arena, sizeof(int64_t))};
        g_ptr_array_add(families, family);
    }
    g_ptr_array_add(family->accesses, (void *)access);
    if (access->is_certain)
        add_offsets(plan, family->offsets, access, 0, access->address->low);
}

// Whether, from `begin`, the access always lies at a multiple of `unit`.
static bool lies_on_grid(const Access *access, int64_t begin, int64_t unit)
{
    const Linear *address = access->address;
    for (int i = 0; i < address->count; i++)
        if (atom_counter(address->terms[i].atom) && address->terms[i].scale % unit)
            return false;
    return (address->low - begin) % unit == 0;
}

// Fails if the members could not all be aligned within a private copy.
static bool find_element(Stream *stream)
{
    stream->element = stream_first(stream)->type;
    stream->align = 1;
    FOR_EACH (const Access, member, stream->members) {
        const Type *type = member->type;
        if (!lies_on_grid(member, stream->base->low, type->align) || stream->span % type->align)
            return false;
        stream->align = MAX(stream->align, member->is_certain ? type->align : 1);
        if (stream->element && (!types_match(stream->element, type) || stream->span % type->size ||
                                !lies_on_grid(member, stream->base->low, type->size)))
            stream->element = NULL;
    }
    return true;
}

static void add_stream(AccessPlan *plan, const Family *family, int64_t begin, int64_t end)
{
    Stream *stream = ARENA_NEW(plan->arena, Stream);
    const Access *first = family->accesses->pdata[0];
    *stream = (Stream){.kind = STREAM_WIDE,
                       .base = linear_offset(plan->arena, family->terms, begin, begin),
                       .root = address_root(family->terms),
                       .space = first->type->space,
                       .pitch = linear_constant(plan->arena, family->stride),
                       .stride = family->stride,
                       .period = family->period,
                       .span = end - begin,
                       .stores = family->stores,
                       .members = arena_list(plan->arena)};
    int64_t covered = 0;
    FOR_EACH (Access, access, family->accesses) {
        Extent extent = linear_extent(plan, access->address);
        int64_t low = extent.low->low, high = low + extent.width - 1 + access->size;
        // An access that reaches into the stream from outside still vouches for its bytes.
        if (access->is_certain && low < end && begin < high)
            stream->base = linear_inherit(plan->arena, stream->base, access->address);
        if (low < begin || high > end)
            continue;
        stream->base = linear_inherit(plan->arena, stream->base, access->address);
        g_ptr_array_add(stream->members, access);
        covered += high - low;
    }
    if (stream->span > LONGEST_RUN) // it is then split, or taken as a loop
        plan->is_too_long = true;
    else if (stream->base && covered && (plan->shape != SHAPE_RUN || 2 * covered >= stream->span) &&
             find_element(stream))
        g_ptr_array_add(plan->streams, stream);
}

static int compare_offsets(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

// The end of the unbroken stretch of offsets that starts at *index, which moves past it.
static int64_t stretch_end(const GArray *offsets, guint *index)
{
    int64_t end = g_array_index(offsets, int64_t, *index);
    while (*index < offsets->len && g_array_index(offsets, int64_t, *index) <= end)
        end = g_array_index(offsets, int64_t, (*index)++) + 1;
    return end;
}

// A stretch as long as the stride leaves no gap between iterations. Loads may join two such
// stretches, since later iterations of the lower one read what lies between.
static bool add_unbroken_streams(AccessPlan *plan, const Family *family)
{
    // Wider elements are few enough already, and gain only where they fill a cache sector.
    int64_t align = ((const Access *)family->accesses->pdata[0])->type->align;
    int64_t shortest = MIN(SHORTEST_RUN * align, 2 * WIDEST_ACCESS);
    int64_t least = plan->shape == SHAPE_RUN ? shortest : ABS(family->stride);
    int64_t begin = 0, end = 0;
    bool found = false;
    for (guint i = 0; i < family->offsets->len;) {
        int64_t low = g_array_index(family->offsets, int64_t, i),
                high = stretch_end(family->offsets, &i);
        bool fits =
            plan->shape == SHAPE_RUN || high - low <= least + (family->stores ? 0 : WIDEST_WINDOW);
        if (high - low < least || !fits)
            continue;
        bool joins = found && plan->shape == SHAPE_LOOP && !family->stores &&
                     high - begin <= least + WIDEST_GAP;
        if (found && !joins)
            add_stream(plan, family, begin, end);
        begin = joins ? begin : low;
        end = high;
        found = true;
    }
    if (found)
        add_stream(plan, family, begin, end);
    return found;
}

// A search loads the aligned 16 bytes around each byte that it is certain to read.
static void add_search_streams(AccessPlan *plan, const Family *family)
{
    for (guint i = 0; i < family->offsets->len; i++) {
        int64_t offset = g_array_index(family->offsets, int64_t, i);
        if (!i || offset != g_array_index(family->offsets, int64_t, i - 1))
            add_stream(plan, family, offset, offset + 1);
    }
}

static bool lacks_padding(const Family *family)
{
    const Access *first = family->accesses->pdata[0];
    return roots_may_be_own(first->roots, first->type->space);
}

static const char *add_loop_streams(AccessPlan *plan, const Family *family)
{
    static const char no_padding[] =
        "it may read the program's own array or string, which has no padding";
    const GArray *offsets = family->offsets;
    int64_t stride = ABS(family->stride);
    if (family->period > 1 && (family->stride < 0 || plan->shape == SHAPE_SEARCH))
        return irregular;
    if (stride > LONGEST_STRIDE)
        return "its iterations are too many bytes apart";
    if (!offsets->len && plan->shape == SHAPE_SEARCH && !family->stores)
        return "a test may end the loop, or skip the read, so a wide load could leave the buffer";
    if (!offsets->len)
        return family->stores
                   ? "the store is not certain to happen, and a wide store would change a "
                     "neighbour's byte"
                   : "the read is not certain to happen, so a wide load could leave the buffer";
    if (plan->shape == SHAPE_SEARCH) {
        if (lacks_padding(family))
            return no_padding;
        if (family->stores || family->stride < 0 || stride > PADDED_STRIDE_LIMIT / 2)
            return "a loop that may stop early can only read ahead, a few bytes an iteration";
        add_search_streams(plan, family);
        return NULL;
    }
    if (add_unbroken_streams(plan, family))
        return NULL;
    int64_t begin = g_array_index(offsets, int64_t, 0),
            end = g_array_index(offsets, int64_t, offsets->len - 1) + 1;
    if (family->stores)
        return "its stores leave gaps, whose bytes may be another work-item's";
    if (!type_is_byte(((const Access *)family->accesses->pdata[0])->type))
        return "its reads leave gaps, whose bytes may be another work-item's";
    if (stride > PADDED_STRIDE_LIMIT * (int64_t)offsets->len || end - begin > stride + WIDEST_GAP)
        return "it reads too few of the bytes that it passes";
    if (lacks_padding(family))
        return no_padding;
    if (!plan->is_padded)
        return "its reads leave gaps, whose bytes may be another work-item's; --assume-padded "
               "would allow it";
    add_stream(plan, family, begin, end);
    return NULL;
}

void plan_wide_streams(AccessPlan *plan, bool loads, bool stores)
{
    g_autoptr(GPtrArray) families = g_ptr_array_new();
    FOR_EACH (const Access, access, plan->trace->accesses) {
        if (!access_is_candidate(plan, access))
            continue;
        const char *obstacle = access_obstacle(plan, access);
        if (!obstacle && !is_regular(plan, access))
            obstacle = irregular;
        if (obstacle && plan->shape != SHAPE_RUN)
            plan_decline(plan, access->node, obstacle);
        if (obstacle || access->type->align >= WIDEST_ACCESS)
            continue;
        if (access->reads && loads && !plan_stream_of(plan, access, false))
            add_to_family(plan, families, access, false);
        if (access->writes && stores && !plan_stream_of(plan, access, true))
            add_to_family(plan, families, access, true);
    }
    FOR_EACH (Family, family, families) {
        g_array_sort(family->offsets, compare_offsets);
        const char *reason = NULL;
        g_ptr_array_add(plan->families, family->accesses);
        if (plan->shape == SHAPE_RUN)
            add_unbroken_streams(plan, family);
        else if (family->stride)
            reason = add_loop_streams(plan, family);
        if (reason)
            plan_decline(plan, ((const Access *)family->accesses->pdata[0])->node, reason);
    }
    plan_pair_streams(plan);
}
