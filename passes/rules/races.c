#include "passes/rules/races.h"

#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"

// Stores are filed by the blocks of memory that they cover, and only so many for each block.
enum { BLOCK_BYTES = 8, BLOCKS_AT_MOST = 16, STORES_AT_MOST = 64 };

typedef struct Store {
    const Touch *touch;
    int count; // in this list
    const struct Store *next;
} Store;

typedef enum { EXCLUDED, POSSIBLE, CERTAIN } Chance;

static bool is_placed(const Touch *touch)
{
    return touch->size && !touch->is_ordered && !(touch->address.origins & FROM_LOST);
}

static int64_t count_blocks(const Touch *touch)
{
    int64_t into = (int64_t)((uint64_t)touch->address.known % BLOCK_BYTES);
    return is_placed(touch) ? MIN((into + touch->size - 1) / BLOCK_BYTES + 1, BLOCKS_AT_MOST) : 0;
}

static void *block_key(const Touch *touch, int64_t block)
{
    Number start = touch->address;
    start.known = (int64_t)((uint64_t)start.known / BLOCK_BYTES) + block;
    return GSIZE_TO_POINTER(hash_pair(number_hash(start), touch->phase));
}

static bool overlap(const Touch *a, const Touch *b)
{
    int64_t gap = (int64_t)((uint64_t)a->address.known - (uint64_t)b->address.known);
    return gap < b->size && gap > -a->size && (!a->lanes || !b->lanes || a->lanes == b->lanes);
}

// How far the premises of `own` may keep it from meeting an access with the premises `other`.
static Chance chance_given(const Premise *own, const Premise *other)
{
    Chance chance = CERTAIN;
    FOR_EACH_PREMISE(premise, own)
    {
        const Test *test = &premise->test;
        bool is_shared = false;
        FOR_EACH_PREMISE(theirs, other)
        {
            if (tests_contradict(test, &theirs->test))
                return EXCLUDED;
            is_shared |= test_hash(test) == test_hash(&theirs->test);
        }
        if (!is_shared && (test->origins & FROM_LOST) && (test->origins & FROM_ITEM) &&
            !(test->origins & FROM_DATA))
            return EXCLUDED;
        if (!is_shared && test->roominess <= 0 && !premise->is_loop_test)
            chance = POSSIBLE;
    }
    return chance;
}

// In `if (d[i][k] + d[k][j] < d[i][j]) d[i][j] = ...` between barriers, only the data say whether
// an element that others read is ever stored to.
static bool is_relaxation(const Touch *store, const Touch *read)
{
    FOR_EACH_PREMISE(premise, store->at.premises)
    {
        const Node *test = premise->condition;
        while (test && !node_is_statement(test))
            test = test->parent;
        if (test && test->kind == NODE_IF && (premise->test.origins & FROM_DATA) && !read->writes &&
            node_holds(test, read->at.node) && node_repeater(test) &&
            node_effects(node_repeater(test)).converges)
            return true;
    }
    return false;
}

// One access may depend on anything. If both do, their conditions may exclude each other unseen.
static Chance chance_of(const Touch *a, const Touch *b)
{
    Chance first = chance_given(a->at.premises, b->at.premises);
    Chance second = first ? chance_given(b->at.premises, a->at.premises) : EXCLUDED;
    return first && second ? MAX(first, second) : EXCLUDED;
}

static bool store_alike(const Touch *a, const Touch *b)
{
    return !a->is_atomic && !b->is_atomic && a->address.known == b->address.known &&
           a->size == b->size &&
           (a->value == b->value ||
            (a->at.node == b->at.node && !a->value_varies && !b->value_varies));
}

// Work-items may all store one value, and each may read what it has so stored.
static bool is_harmless(const Touch *store, const Touch *other, const Store *stores)
{
    if (store->at.item == other->at.item || (store->is_atomic && other->is_atomic))
        return true;
    if (other->writes && !other->reads)
        return store_alike(store, other);
    for (; stores; stores = stores->next)
        if (stores->touch->at.item == other->at.item && stores->touch < other &&
            store_alike(store, stores->touch))
            return true;
    return false;
}

static int highest_item(const Touch *a, const Touch *b)
{
    return MAX(a->at.item, b->at.item);
}

static void add_race(GArray *races, GHashTable *known, const Touch *store, const Touch *other,
                     const Store *stores)
{
    void *pair =
        GSIZE_TO_POINTER(hash_pair((uintptr_t)store->at.node, (uintptr_t)store->at.call) ^
                         hash_pair((uintptr_t)other->at.node + 1, (uintptr_t)other->at.call));
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(known, pair));
    Race *old = index ? &g_array_index(races, Race, index - 1) : NULL;
    bool is_lower = !old || highest_item(store, other) < highest_item(&old->store, &old->other);
    if ((!is_lower && old->is_sure) || is_harmless(store, other, stores))
        return;
    Chance chance = chance_of(store, other);
    Race race = {*store, *other, chance == CERTAIN && !is_relaxation(store, other)};
    if (chance != EXCLUDED && !old) {
        g_array_append_val(races, race);
        g_hash_table_insert(known, pair, GUINT_TO_POINTER(races->len));
    } else if (chance != EXCLUDED && (race.is_sure == old->is_sure ? is_lower : race.is_sure)) {
        *old = race;
    }
}

// The plain stores to one object between two fences.
typedef struct {
    uint64_t places;        // a hash of the set of work-items and addresses
    const Touch *sample[2]; // the first and the last
    bool replaces_all;      // no earlier store went anywhere else
} Supply;

static bool has_own_place(const Touch *touch)
{
    return !touch->address.unknown || (touch->address.origins & FROM_OWN_ID);
}

static void *supply_key(const Touch *touch)
{
    return GSIZE_TO_POINTER(hash_pair((uintptr_t)touch->address.object, touch->phase));
}

static GHashTable *find_supplies(Arena *arena, const Rehearsal *rehearsal)
{
    GHashTable *supplies = arena_pointer_map(arena), *seen = arena_pointer_map(arena);
    GPtrArray *all = arena_list(arena);
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        if (!touch->writes || touch->reads)
            continue;
        Supply *supply = g_hash_table_lookup(supplies, supply_key(touch));
        if (!supply) {
            supply = ARENA_NEW(arena, Supply);
            g_hash_table_insert(supplies, supply_key(touch), supply);
            g_ptr_array_add(all, supply);
            *supply = (Supply){.sample = {touch, touch}, .replaces_all = true};
        }
        uint64_t place = hash_pair(number_hash(touch->address), (uint64_t)touch->at.item);
        if (touch->size && g_hash_table_add(seen, GSIZE_TO_POINTER(place + touch->phase)))
            supply->places += place;
        if (touch->at.item != supply->sample[1]->at.item)
            supply->sample[1] = touch;
    }
    FOR_EACH (Supply, supply, all) {
        const Touch *store = supply->sample[0];
        FOR_EACH (const Supply, other, all) {
            if (other->sample[0]->address.object == store->address.object &&
                other->sample[0]->fences <= store->fences &&
                (other->places != supply->places || !other->places))
                supply->replaces_all = false;
        }
    }
    return supplies;
}

// A read at an unknown place still meets one of its object's stores. That is another work-item's if
// the place has nothing to do with the reader's id, or if two work-items read it. So it is a race
// if no fence lies between it and any of the stores that may be meant.
static void add_unplaced_races(GArray *races, GHashTable *known, GHashTable *blocks,
                               const Rehearsal *rehearsal, Arena *arena)
{
    bool has_unknown = false;
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    has_unknown |= touch->address.unknown != 0;
    if (!has_unknown)
        return;
    GHashTable *supplies = find_supplies(arena, rehearsal), *readers = arena_pointer_map(arena);
    FOR_EACH_RECORD(Touch, read, rehearsal->touches)
    {
        if (!read->reads || read->is_ordered || read->address.object->has_escaped)
            continue;
        const Supply *supply = g_hash_table_lookup(supplies, supply_key(read));
        if (!supply || !supply->replaces_all ||
            (!read->address.unknown && !supply->sample[0]->address.unknown))
            continue;
        void *place = GSIZE_TO_POINTER(hash_pair(number_hash(read->address), read->phase));
        const Touch *earlier = g_hash_table_lookup(readers, place);
        g_hash_table_insert(readers, place, (void *)read);
        bool is_shared = earlier && earlier->at.item != read->at.item && is_placed(read) &&
                         chance_of(earlier, read) == CERTAIN;
        const Touch *store = supply->sample[supply->sample[0]->at.item == read->at.item];
        if ((is_shared || !has_own_place(read)) && is_placed(store) && has_own_place(store))
            add_race(races, known, store, read, g_hash_table_lookup(blocks, block_key(store, 0)));
    }
}

// Each work-item's own datum picks the place, as in `bins[pixel]`.
static bool is_scattered(const Touch *touch)
{
    unsigned own_datum = FROM_ITEM | FROM_DATA;
    return touch->writes && is_placed(touch) && touch->address.unknown &&
           (touch->address.origins & (own_datum | FROM_OWN_ID)) == own_datum;
}

// Counting makes sense only where places repeat. Other stores may follow a permutation.
static bool counts(const Touch *touch)
{
    const Node *update = touch->at.node->parent;
    int64_t amount;
    return touch->reads && !touch->is_atomic &&
           (update->kind == NODE_INCREMENT ||
            (update->kind == NODE_ASSIGN && node_likely_value(update->kids[1], &amount)));
}

static void *base_key(const Touch *touch)
{
    return GSIZE_TO_POINTER(
        hash_pair((uintptr_t)supply_key(touch), (uint64_t)touch->address.known));
}

// A scattered store may meet a read of the element that it counts from, or another that counts.
static void add_scattered_races(GArray *races, GHashTable *known, const Rehearsal *rehearsal,
                                Arena *arena)
{
    GHashTable *stores = arena_pointer_map(arena); // of the last work-item, so that 0 has a partner
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        if (is_scattered(touch))
            g_hash_table_insert(stores, base_key(touch), (void *)touch);
    }
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        const Touch *store =
            g_hash_table_size(stores) ? g_hash_table_lookup(stores, base_key(touch)) : NULL;
        if (store && touch->reads && is_placed(touch) &&
            (!touch->address.unknown || (touch->at.node == store->at.node && counts(store))))
            add_race(races, known, store, touch, NULL);
    }
}

bool may_hide_race(const Rehearsal *rehearsal)
{
    g_autoptr(Arena) arena = arena_new();
    GHashTable *supplies = find_supplies(arena, rehearsal), *stored = arena_pointer_map(arena);
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        const Supply *supply = g_hash_table_lookup(supplies, supply_key(touch));
        if (!supply || !supply->replaces_all || !is_placed(touch) || touch->address.unknown)
            continue;
        void *place =
            GSIZE_TO_POINTER(hash_pair(number_hash(touch->address), (uint64_t)touch->at.item));
        if (!touch->reads)
            g_hash_table_add(stored, place);
        else if (!g_hash_table_contains(stored, place))
            return true;
    }
    return false;
}

GArray *find_races(const Rehearsal *rehearsal)
{
    g_autoptr(Arena) arena = arena_new();
    GHashTable *blocks = arena_pointer_map(arena), *known = arena_pointer_map(arena);
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        for (int64_t block = 0; touch->writes && block < count_blocks(touch); block++) {
            const Store *next = g_hash_table_lookup(blocks, block_key(touch, block));
            Store *store = ARENA_NEW(arena, Store);
            *store = (Store){touch, next ? next->count + 1 : 1, next};
            g_hash_table_insert(blocks, block_key(touch, block), store);
        }
    }
    GArray *races = g_array_new(FALSE, FALSE, sizeof(Race));
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        for (int64_t block = 0; block < count_blocks(touch); block++) {
            const Store *stores = g_hash_table_lookup(blocks, block_key(touch, block));
            for (const Store *store = stores; store; store = store->next)
                if (store->count <= STORES_AT_MOST && store->touch->at.item != touch->at.item &&
                    overlap(store->touch, touch))
                    add_race(races, known, store->touch, touch, stores);
        }
    }
    add_unplaced_races(races, known, blocks, rehearsal, arena);
    add_scattered_races(races, known, rehearsal, arena);
    return races;
}
