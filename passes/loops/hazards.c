// A stream reads its bytes early, or writes them late. Neither may cross another access to the same
// bytes: that is ruled out by `restrict`, by constant offsets, or by a test.
#include "passes/loops/extents.h"

enum {
    SEPARATION_LIMIT = 24,
    ARRAY_LIMIT = 6,
    STREAM_LIMIT = 24,
    TABLE_LIMIT = 1 << 24,
    ELEMENT_LIMIT = 1 << 16
};

static const char may_overlap_store[] = "this store may overlap the bytes, and its range is "
                                        "unknown; `restrict` on the pointers would allow it";
static const char may_overlap_read[] = "this read may overlap the stores, and its range is "
                                       "unknown; `restrict` on the pointers would allow it";
static const char overlaps[] = "this access reaches the same bytes, and the order matters";

static const Linear *access_range(const AccessPlan *plan, const Access *access)
{
    return linear_offset(plan->arena, access->address, 0, access->size - 1);
}

static const Linear *stream_range(const AccessPlan *plan, const Stream *stream)
{
    const Linear *range = linear_offset(plan->arena, stream->base, 0, stream->span - 1);
    if (!plan->trace->counter)
        return range;
    const Linear *counter = linear_atom(plan->arena, plan->trace->counter);
    return linear_add(plan->arena, range, linear_multiply(plan->arena, stream->pitch, counter), 1);
}

static bool is_within(const Linear *value, const Atom *wanted);

static bool is_part_of(const Atom *atom, const Atom *wanted)
{
    for (int i = 0; i < atom->factor_count; i++)
        if (is_part_of(atom->factors[i], wanted))
            return true;
    for (guint i = 0; atom->bindings && i < atom->bindings->len; i++)
        if (is_within(((const Binding *)atom->bindings->pdata[i])->value, wanted))
            return true;
    return atom == wanted || is_within(atom->bound, wanted);
}

static bool is_within(const Linear *value, const Atom *wanted)
{
    for (int i = 0; value && i < value->count; i++)
        if (is_part_of(value->terms[i].atom, wanted))
            return true;
    return false;
}

// Whether it is safe to evaluate before the region.
static bool is_hoistable(const AccessPlan *plan, const Atom *atom)
{
    if (atom->kind == ATOM_VARIABLE)
        return !atom->node;
    if (atom->kind == ATOM_ADDRESS)
        return true;
    bool is_evaluated = !atom->may_trap;
    FOR_EACH (const Access, access, plan->trace->accesses)
        is_evaluated |= access->is_certain && is_within(access->address, atom);
    return is_evaluated;
}

static bool use_terms(AccessPlan *plan, const Linear *value);

static bool use_atom(AccessPlan *plan, const Atom *atom)
{
    for (int i = 0; i < atom->factor_count; i++)
        if (!use_atom(plan, atom->factors[i]))
            return false;
    if (atom->bound)
        return use_terms(plan, atom->bound);
    if (atom->factor_count || atom->kind == ATOM_COUNTER ||
        g_ptr_array_find(plan->atoms, atom, NULL))
        return true;
    if (!is_hoistable(plan, atom))
        return false;
    g_ptr_array_add(plan->atoms, (void *)atom);
    for (guint i = 0; atom->bindings && i < atom->bindings->len; i++)
        if (!use_terms(plan, ((const Binding *)atom->bindings->pdata[i])->value))
            return false;
    return true;
}

static bool use_terms(AccessPlan *plan, const Linear *value)
{
    for (int i = 0; i < value->count; i++)
        if (!use_atom(plan, value->terms[i].atom))
            return false;
    Extent extent = linear_extent(plan, value);
    if (extent.pitch)
        plan->provisos = linear_provided(plan->arena, plan->provisos, extent.pitch,
                                         -LARGEST_RUN_TIME_PITCH, LARGEST_RUN_TIME_PITCH);
    return plan->provisos && extent.low && extent.rise + extent.fall <= ELEMENT_LIMIT;
}

// Relies on a value, which the fast path will compute.
static bool use(AccessPlan *plan, const Linear *value)
{
    plan->provisos = linear_inherit(plan->arena, plan->provisos, value);
    if (!plan->provisos || !use_terms(plan, value))
        return false;
    for (const Proviso *proviso = value->provisos; proviso; proviso = proviso->next)
        if (!use_terms(plan, proviso->value))
            return false;
    return true;
}

static bool is_testable(const AccessPlan *plan, const Linear *range)
{
    return address_root(range) && linear_extent(plan, range).width <= TABLE_LIMIT;
}

static bool separate(AccessPlan *plan, const Linear *a, const Linear *b)
{
    if (!is_testable(plan, a) || !is_testable(plan, b) || !use(plan, a) || !use(plan, b))
        return false;
    FOR_EACH (Separation, known, plan->separations) {
        bool is_swapped = linear_same_terms(known->a, b) && linear_same_terms(known->b, a);
        const Linear *first = linear_join(plan->arena, known->a, is_swapped ? b : a);
        const Linear *second = linear_join(plan->arena, known->b, is_swapped ? a : b);
        if (first && second) {
            *known = (Separation){first, second};
            return true;
        }
    }
    Separation *separation = ARENA_NEW(plan->arena, Separation);
    *separation = (Separation){a, b};
    g_ptr_array_add(plan->separations, separation);
    return plan->separations->len <= SEPARATION_LIMIT;
}

static bool may_alias(const Access *a, const Access *b)
{
    return a->type->space != SPACE_CONSTANT && b->type->space != SPACE_CONSTANT &&
           roots_may_alias(a->roots, b->roots);
}

// Whether the addresses differ only by constants and counters, so that no test could part them.
static bool are_related(const AccessPlan *plan, const Linear *a, const Linear *b)
{
    if (!a || !b)
        return false;
    Extent x = linear_extent(plan, a), y = linear_extent(plan, b);
    return !x.pitch && !y.pitch && linear_same_terms(x.low, y.low);
}

// Whether both walk one column, a few rows apart, so that a test would never pass.
static bool share_column(const AccessPlan *plan, const Linear *a, const Linear *b)
{
    enum { ROWS = 4 };
    Extent x = linear_extent(plan, a), y = b ? linear_extent(plan, b) : (Extent){0};
    for (int rows = -ROWS; linear_equal(x.pitch, y.pitch) && rows <= ROWS; rows++)
        if (linear_equal(linear_add(plan->arena, x.low, x.pitch, rows), y.low))
            return true;
    return false;
}

// For related ranges.
static bool are_disjoint(const AccessPlan *plan, const Linear *a, const Linear *b)
{
    Extent x = linear_extent(plan, a), y = linear_extent(plan, b);
    return (x.low->low + x.width <= y.low->low && !x.rise && !y.fall) ||
           (y.low->low + y.width <= x.low->low && !y.rise && !x.fall);
}

static bool loop_moves(const Linear *address, const Node *loop)
{
    for (int i = 0; i < address->count; i++)
        if (address->terms[i].atom->kind == ATOM_COUNTER && address->terms[i].atom->node == loop)
            return true;
    return false;
}

// For related accesses: whether `read` never sees what `write` stores, as when a loop updates bytes
// in place, behind its reads.
static bool precedes(const AccessPlan *plan, const Access *read, const Access *write)
{
    const Linear *from = access_range(plan, read), *to = access_range(plan, write);
    if (!linear_same_terms(from, to) || !linear_is_exact(read->address) ||
        !linear_is_exact(write->address))
        return false;
    int64_t stride = 0;
    for (int i = 0; i < from->count; i++) {
        const Atom *atom = from->terms[i].atom;
        if (atom->kind == ATOM_QUOTIENT || (atom->kind == ATOM_COUNTER && (stride || atom->decl)))
            return false;
        stride = atom->kind == ATOM_COUNTER ? from->terms[i].scale : stride;
    }
    // A loop around both that does not move them brings the read after the write.
    for (const Node *around = write->node; around; around = around->parent)
        if (trace_has_loop(plan->trace, around) && node_holds(around, read->node) &&
            !loop_moves(from, around))
            return false;
    bool is_apart_now = from->high < to->low || to->high < from->low || read->order <= write->order;
    bool is_apart_later =
        !stride || (stride > 0 ? from->low + stride > to->high : from->high + stride < to->low);
    return !write->in_helper && !read->in_helper && is_apart_now && is_apart_later;
}

static bool keeps_order(AccessPlan *plan, const Access *member, const Access *other, bool stores)
{
    const Linear *mine = access_range(plan, member), *theirs = access_range(plan, other);
    if (!use(plan, theirs))
        return false;
    if (are_disjoint(plan, mine, theirs))
        return true;
    return stores ? !other->writes && precedes(plan, other, member) : precedes(plan, member, other);
}

static bool are_alternatives(const Access *first, const Access *second)
{
    const Node *arm = first->site;
    while (arm->parent && !node_holds(arm->parent, second->site))
        arm = arm->parent;
    return arm->parent && arm->position &&
           (arm->parent->kind == NODE_IF || arm->parent->kind == NODE_CHOICE);
}

// Whether `first` is over before `second` starts, for good: no loop holds both. A store may be
// certain only because the other arm makes it too, and the stream would then overwrite that one.
static bool is_over_before(const AccessPlan *plan, const Access *first, const Access *second)
{
    if (first->writes && are_alternatives(first, second))
        return false;
    for (const Node *around = first->site; around; around = around->parent)
        if (trace_has_loop(plan->trace, around) && node_holds(around, second->site))
            return false;
    return first->order < second->order;
}

// Why `other` rules the stream out, or NULL.
static const char *find_conflict(AccessPlan *plan, const Stream *stream, const Access *other)
{
    bool aliases = false;
    FOR_EACH (const Access, member, stream->members) {
        bool is_unmoved = stream->stores ? is_over_before(plan, other, member)
                                         : is_over_before(plan, member, other);
        aliases |= !is_unmoved && may_alias(member, other);
    }
    if (!aliases)
        return NULL;
    const Linear *range = stream_range(plan, stream);
    if (!range || share_column(plan, range, other->address))
        return overlaps;
    if (!are_related(plan, range, other->address))
        return separate(plan, range, access_range(plan, other)) ? NULL
               : other->writes                                  ? may_overlap_store
                                                                : may_overlap_read;
    FOR_EACH (const Access, member, stream->members) {
        if (stream_replaces(stream, member) && !keeps_order(plan, member, other, stream->stores))
            return overlaps;
    }
    return NULL;
}

// Whether the private copies keep this access in its order with the stream's own.
static bool is_own(const AccessPlan *plan, const Stream *stream, const Access *access)
{
    const Stream *load = plan_stream_of(plan, access, false);
    const Stream *store = stream->stores ? stream : stream->partner;
    return stream_replaces(stream, access) ||
           (stream->partner && stream_has(stream->partner, access)) ||
           (stream->source && stream_has(stream->source, access)) ||
           (store && load && load->source == store);
}

// Drops the stream if it is not safe.
static bool check_stream(AccessPlan *plan, Stream *stream)
{
    const Access *first = stream_first(stream);
    if (stream->kind == STREAM_CARRIED && !stream->source) {
        plan_drop(plan, stream, first->node, NULL);
        return false;
    }
    bool replaces_any = false;
    FOR_EACH (const Access, member, stream->members) {
        replaces_any |= stream_replaces(stream, member);
        if (stream->stores && !stream_replaces(stream, member)) {
            plan_drop(plan, stream, member->node,
                      "this updates memory whose read has to stay where it is");
            return false;
        }
    }
    if (!replaces_any || !use(plan, stream_range(plan, stream))) {
        plan_drop(plan, stream, first->node,
                  replaces_any ? "its address cannot be computed in advance"
                               : "this updates memory whose store has to stay where it is");
        return false;
    }
    FOR_EACH (const Access, other, plan->trace->accesses) {
        bool is_harmless = (!other->writes && !stream->stores) || is_own(plan, stream, other);
        const char *reason = is_harmless ? NULL : find_conflict(plan, stream, other);
        if (reason) {
            plan_drop(plan, stream, other->node, reason);
            return false;
        }
    }
    return true;
}

// What the addresses and the count load from memory is loaded once, so nothing may store to it.
static const Access *find_unsteady_read(AccessPlan *plan)
{
    FOR_EACH (const Atom, atom, plan->atoms) {
        for (guint i = 0; atom->reads && i < atom->reads->len; i++) {
            const Access *read = atom->reads->pdata[i];
            FOR_EACH (const Access, write, plan->trace->accesses) {
                if (!write->writes || !may_alias(read, write))
                    continue;
                const Linear *a = access_range(plan, read), *b = access_range(plan, write);
                if (are_related(plan, a, b)
                        ? !use(plan, a) || !use(plan, b) || !are_disjoint(plan, a, b)
                        : !separate(plan, a, b))
                    return write;
            }
        }
    }
    return NULL;
}

// Whether evaluating `user` could fault, were `read` of `source` to give something else.
static bool steers_trap(const Atom *user, const Atom *source, const Access *read)
{
    if (!user->bindings || !node_may_trap(user->node))
        return false;
    FOR_EACH (const Binding, binding, user->bindings) {
        if (is_within(binding->value, source))
            return true;
    }
    return user == source && node_skip_implicit(user->node) != read->node;
}

static const Access *find_earlier_write(AccessPlan *plan, const Access *read)
{
    FOR_EACH (const Access, write, plan->trace->accesses) {
        if (write->writes && write->order < read->order && may_alias(read, write))
            return write;
    }
    return NULL;
}

// The tests themselves load and divide. That is safe with the values of the first iteration, which
// memory need not hold yet if the region stores before it reads.
static const Access *find_stale_read(AccessPlan *plan)
{
    FOR_EACH (const Atom, source, plan->atoms) {
        for (guint i = 0; source->may_change && i < source->reads->len; i++) {
            const Access *read = source->reads->pdata[i], *write = find_earlier_write(plan, read);
            for (guint j = 0; write && j < plan->atoms->len; j++)
                if (steers_trap(plan->atoms->pdata[j], source, read))
                    return write;
        }
    }
    return NULL;
}

static bool use_limits(AccessPlan *plan)
{
    FOR_EACH (const Limit, limit, plan->trace->limits) {
        guint known = plan->atoms->len;
        if (!use(plan, limit->low) || !use(plan, limit->high))
            return false;
        // The count evaluates all limits at once, which && did not.
        for (guint i = known; limit_index && i < plan->atoms->len; i++)
            if (((const Atom *)plan->atoms->pdata[i])->node &&
                node_may_trap(((const Atom *)plan->atoms->pdata[i])->node))
                return false;
    }
    return true;
}

static bool check_all(AccessPlan *plan)
{
    plan->separations = arena_list(plan->arena);
    plan->atoms = arena_list(plan->arena);
    plan->provisos = linear_constant(plan->arena, 0);

    Stream *last = plan->streams->pdata[plan->streams->len - 1];
    const Node *first = stream_first(last)->node;
    int arrays = 0;
    FOR_EACH (const Stream, stream, plan->streams)
        arrays += (stream->kind == STREAM_WIDE || stream->kind == STREAM_BATCHED) &&
                  !(stream->stores && stream->partner);
    if (arrays > ARRAY_LIMIT || plan->streams->len > STREAM_LIMIT) {
        plan_drop(plan, last, first, "there are too many streams to hold in registers");
        return false;
    }
    if (!use_limits(plan)) {
        plan_drop(plan, last, first, "its count cannot be computed in advance");
        return false;
    }
    // Stores first: giving one up may save its partner.
    for (int stores = 1; stores >= 0; stores--) {
        FOR_EACH (Stream, stream, plan->streams) {
            if (stream->stores == stores && !check_stream(plan, stream))
                return false;
        }
    }
    const Access *write = find_unsteady_read(plan);
    write = write ? write : find_stale_read(plan);
    if (write)
        plan_drop(plan, last, write->node,
                  "this store may change the count or an address; `restrict` on the pointers would "
                  "allow it");
    return !write;
}

void plan_hazards(AccessPlan *plan)
{
    while (plan->streams->len && !check_all(plan))
        ;
}
