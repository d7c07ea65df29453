// Groups byte accesses into streams, which touch no byte that the region itself might not.
#include "passes/loops/getters.h"
#include "passes/loops/plan.h"

// How far beyond one stride a loop's window may reach, and how far apart its parts may lie.
enum { WIDEST_WINDOW = 64, WIDEST_GAP = 16, OFFSET_LIMIT = 4096, PADDED_STRIDE_LIMIT = 8 };

// Accesses whose addresses differ by constants and inner counters.
typedef struct {
    const Linear *terms;
    int64_t stride;
    bool stores;
    GPtrArray *accesses;
    GArray *offsets; // of int64_t: the bytes that are certain, on the first iteration
} Family;

Extent linear_extent(const AccessPlan *plan, const Linear *value)
{
    Extent extent = {.width = value->high - value->low + 1};
    const Linear *low =
        linear_offset(plan->arena, linear_bare(plan->arena, value), 0, value->low - value->high);
    for (int i = 0; i < value->count; i++) {
        Term term = value->terms[i];
        if (term.atom->kind > ATOM_COUNTER)
            low = NULL;
        if (term.atom->kind != ATOM_COUNTER)
            continue;
        low = linear_add(plan->arena, low, linear_atom(plan->arena, term.atom), -term.scale);
        if (plan->trace->counter && term.atom->node == plan->trace->counter->node) {
            *(term.scale > 0 ? &extent.rise : &extent.fall) += ABS(term.scale);
        } else {
            int64_t reach = term.scale * term.atom->high;
            low = linear_offset(plan->arena, low, MIN(reach, 0), MIN(reach, 0));
            extent.width += ABS(reach);
        }
    }
    extent.low = low;
    return extent;
}

const Atom *address_root(const Linear *address)
{
    const Atom *root = NULL;
    for (int i = 0; address && i < address->count; i++) {
        if (address->terms[i].atom->type->kind != TYPE_POINTER)
            continue;
        if (root || address->terms[i].scale != 1)
            return NULL;
        root = address->terms[i].atom;
    }
    return root;
}

bool access_is_byte(const Access *access)
{
    return type_is_byte(access->type) &&
           (access->type->space == SPACE_GLOBAL || access->type->space == SPACE_CONSTANT) &&
           (!access->in_helper || getter_value(access->site));
}

bool stream_has(const Stream *stream, const Access *access)
{
    return g_ptr_array_find(stream->members, access, NULL);
}

static void decline(AccessPlan *plan, const Node *culprit, const char *reason)
{
    plan->reason = reason;
    plan->culprit = culprit;
}

void plan_drop(AccessPlan *plan, Stream *stream, const Node *culprit, const char *reason)
{
    decline(plan, culprit, reason);
    if (stream->partner)
        stream->partner->partner = NULL;
    g_ptr_array_remove(plan->streams, stream);
}

static bool is_inner_counter(const AccessPlan *plan, const Atom *atom)
{
    return g_hash_table_contains(plan->trace->counts, atom);
}

// Whether each iteration's address is one known byte.
static bool is_regular(const AccessPlan *plan, const Access *access)
{
    const Linear *address = access->address;
    for (int i = 0; address && i < address->count; i++) {
        const Atom *atom = address->terms[i].atom;
        if (atom->kind == ATOM_COUNTER && atom != plan->trace->counter &&
            !is_inner_counter(plan, atom))
            return false;
    }
    // A table of the program's own is best left to the compiler, which can see into it.
    const Atom *root = address_root(address);
    return linear_is_exact(address) && root && root->kind != ATOM_ADDRESS &&
           linear_extent(plan, address).low && linear_extent(plan, address).width <= OFFSET_LIMIT;
}

// There, a loop's variables may belong to either iteration, so they cannot index a private copy.
static bool is_between_iterations(const AccessPlan *plan, const Access *access)
{
    for (const Node *part = access->site; part->parent; part = part->parent)
        if (g_hash_table_contains(plan->trace->loops, part->parent) &&
            part->position == (part->parent->kind == NODE_DO ? LOOP_CONDITION : LOOP_STEP))
            return true;
    return false;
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
    for (int64_t iteration = 0; iteration <= (is_inner_counter(plan, atom) ? atom->high : 0);
         iteration++)
        add_offsets(plan, offsets, access, term + 1,
                    offset + iteration * address->terms[term].scale);
}

static void add_to_family(const AccessPlan *plan, GPtrArray *families, const Access *access,
                          bool stores)
{
    const Linear *low = linear_extent(plan, access->address).low;
    int64_t stride = linear_scale_of(access->address, plan->trace->counter);
    Family *family = NULL;
    FOR_EACH (Family, known, families) {
        if (known->stores == stores && known->stride == stride &&
            linear_same_terms(known->terms, low))
            family = known;
    }
    if (!family) {
        family = ARENA_NEW(plan->arena, Family);
        *family = (Family){linear_offset(plan->arena, low, -low->low, -low->low), stride, stores,
                           arena_list(plan->arena),
                           arena_own(plan->arena, g_array_new(FALSE, FALSE, sizeof(int64_t)),
                                     (GDestroyNotify)g_array_unref)};
        g_ptr_array_add(families, family);
    }
    g_ptr_array_add(family->accesses, (void *)access);
    if (access->is_certain)
        add_offsets(plan, family->offsets, access, 0, access->address->low);
}

static void add_stream(AccessPlan *plan, const Family *family, int64_t begin, int64_t end)
{
    Stream *stream = ARENA_NEW(plan->arena, Stream);
    const Access *first = family->accesses->pdata[0];
    *stream = (Stream){.base = linear_offset(plan->arena, family->terms, begin, begin),
                       .root = address_root(family->terms),
                       .space = first->type->space,
                       .stride = family->stride,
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
    if (stream->span > LONGEST_RUN) {
        plan->is_too_long = true;
        decline(plan, first->node, "the run is too long to hold in registers");
    } else if (stream->base && covered &&
               (plan->shape != SHAPE_RUN || 2 * covered >= stream->span)) {
        g_ptr_array_add(plan->streams, stream);
    }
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
    int64_t least = plan->shape == SHAPE_RUN ? SHORTEST_RUN : ABS(family->stride);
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

static void find_partners(const AccessPlan *plan)
{
    FOR_EACH (Stream, load, plan->streams) {
        FOR_EACH (Stream, store, plan->streams) {
            if (!load->stores && store->stores && linear_equal(load->base, store->base) &&
                load->stride == store->stride && load->span == store->span) {
                load->partner = store;
                store->partner = load;
            }
        }
    }
}

AccessPlan *plan_streams(Arena *arena, const Trace *trace, Shape shape, bool is_padded, bool loads,
                         bool stores)
{
    AccessPlan *plan = ARENA_NEW(arena, AccessPlan);
    *plan = (AccessPlan){.arena = arena,
                         .trace = trace,
                         .shape = shape,
                         .is_padded = is_padded,
                         .streams = arena_list(arena)};
    g_autoptr(GPtrArray) families = g_ptr_array_new();
    FOR_EACH (const Access, access, trace->accesses) {
        if (!access_is_byte(access))
            continue;
        if (!is_regular(plan, access)) {
            if (shape != SHAPE_RUN)
                decline(plan, access->node,
                        "its addresses do not move by a constant number of bytes");
            continue;
        }
        if (is_between_iterations(plan, access)) {
            decline(plan, access->node, "this access is in the loop's header, after the body");
            continue;
        }
        if (access->reads && loads)
            add_to_family(plan, families, access, false);
        if (access->writes && stores)
            add_to_family(plan, families, access, true);
    }
    FOR_EACH (Family, family, families) {
        g_array_sort(family->offsets, compare_offsets);
        const char *reason = NULL;
        if (shape == SHAPE_RUN)
            add_unbroken_streams(plan, family);
        else if (family->stride)
            reason = add_loop_streams(plan, family);
        if (reason)
            decline(plan, ((const Access *)family->accesses->pdata[0])->node, reason);
    }
    find_partners(plan);
    return plan;
}
