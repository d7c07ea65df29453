#include "passes/group/unset_local.h"

enum { BYTE_LIMIT = 1 << 16, SEVERAL = -1 };

// The earliest stores to some memory. Those of other work-items count from the fence before them:
// if they come too late, that is a race.
typedef struct {
    const Touch *first; // NULL if there is none
    int item;           // or SEVERAL
} Stores;

static void add_store(Stores *stores, const Touch *store)
{
    if (!stores->first || store->fences < stores->first->fences)
        *stores = (Stores){store, store->at.item};
    else if (store->fences == stores->first->fences && store->at.item != stores->item)
        stores->item = SEVERAL;
}

static bool may_precede(Stores stores, const Touch *read)
{
    if (!stores.first || stores.first->fences != read->fences)
        return stores.first && stores.first->fences < read->fences;
    return stores.item != read->at.item || stores.first < read;
}

static bool has_place(const Touch *touch)
{
    return touch->size && !touch->address.unknown && touch->address.known >= 0 &&
           touch->address.known <= BYTE_LIMIT - touch->size;
}

static void add_unset_reads(GArray *reads, const Rehearsal *rehearsal, const Object *object)
{
    // Memory is followed in the largest units that every access is made of.
    int64_t unit = 64, extent = 0;
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        if (touch->address.object != object || !has_place(touch))
            continue;
        int64_t bits = unit | touch->address.known | touch->size;
        unit = bits & -bits;
        extent = MAX(extent, touch->address.known + touch->size);
    }
    g_autofree Stores *units = g_new0(Stores, extent / unit + 1);
    Stores any = {0}, unplaced = {0};
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        if (touch->address.object != object || !touch->writes || touch->reads)
            continue;
        add_store(&any, touch);
        if (!has_place(touch))
            add_store(&unplaced, touch);
        for (int64_t at = 0; has_place(touch) && at < touch->size; at += unit)
            add_store(&units[(touch->address.known + at) / unit], touch);
    }
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        if (touch->address.object != object || !touch->reads)
            continue;
        bool is_all_unset = !may_precede(any, touch);
        bool is_unset = has_place(touch) && !may_precede(unplaced, touch);
        for (int64_t at = 0; is_unset && at < touch->size; at += unit)
            is_unset = !may_precede(units[(touch->address.known + at) / unit], touch);
        if (is_unset || is_all_unset)
            g_array_append_vals(reads, &(UnsetRead){touch, is_all_unset}, 1);
    }
}

GArray *unset_local_reads(const Rehearsal *rehearsal)
{
    GArray *reads = g_array_new(FALSE, FALSE, sizeof(UnsetRead));
    // Fences can be counted only if all work-items pass the same ones.
    FOR_EACH (const GArray, arrivals, rehearsal->arrivals) {
        if (arrivals->len != ((const GArray *)rehearsal->arrivals->pdata[0])->len)
            return reads;
    }
    FOR_EACH (const Object, object, rehearsal->locals) {
        if (!object->has_escaped)
            add_unset_reads(reads, rehearsal, object);
    }
    return reads;
}
