// uninitialised-read: private or local memory is read before anything is stored there, on every
// path. Where only some paths lack the store, it is a remark.
//
// A private value may be copied and computed with while it is unset. It is a fault once it decides
// a branch or an address, or is stored for others to see.
#include "passes/group/unset_local.h"
#include "passes/rules/rules.h"

#define RULE "uninitialised-read"

static void check_private(Pass *pass, const Rehearsal *group)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (int wants_sure = 1; wants_sure >= 0; wants_sure--) {
        FOR_EACH_RECORD(Event, use, group->events)
        {
            if (use->kind != EVENT_UNSET_USE)
                continue;
            const Node *read = use->number.unset_read;
            const Decl *variable = node_container(read);
            bool is_never_set = node_variable(read) && variable->kind == DECL_VARIABLE &&
                                !variable->is_assigned && !variable->is_address_taken;
            bool is_sure = (use->number.origins & FROM_UNSET) &&
                           (is_never_set || premises_ignore_iteration(use->at.premises));
            if (is_sure != wants_sure ||
                !g_hash_table_add(done, variable ? (void *)variable : (void *)read))
                continue;
            Moment at = use->at;
            at.node = read;
            at.call = node_function(read) == group->entry ? NULL : at.call;
            report_fault(pass, at, RULE, is_sure, "%s is read before anything is stored there",
                         variable ? arena_printf(pass->unit->arena, "'%s'", variable->name)
                                  : "private memory");
            if (!node_holds(use->at.node, read) && !node_holds(read, use->at.node))
                pass_note(pass, use->at.node->span, "the value is used here");
        }
    }
}

// Whether the read is made, and after a store.
static bool follows_store(const Rehearsal *rehearsal, void *node)
{
    g_autoptr(GArray) reads = unset_local_reads(rehearsal);
    FOR_EACH_RECORD(UnsetRead, read, reads)
    {
        if (read->touch->at.node == node && read->is_all_unset)
            return false;
    }
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        if (touch->at.node == node)
            return true;
    }
    return false;
}

// Which elements are set depends on the group's size, so only a required size can tell.
static bool is_certain(const Survey *survey, const UnsetRead *read)
{
    const Touch *touch = read->touch;
    if (read->is_all_unset)
        return premises_ignore_iteration(touch->at.premises);
    int64_t size = touch->address.object->size;
    return survey->is_required && premises_ignore_index(touch->at.premises) &&
           (!size || touch->address.known < size);
}

// The first certain read of each object, of Touch.
static GArray *find_local_faults(const Survey *survey, const Rehearsal *group)
{
    GArray *faults = g_array_new(FALSE, FALSE, sizeof(Touch));
    g_autoptr(GArray) reads = unset_local_reads(group);
    const Object *done = NULL;
    FOR_EACH_RECORD(UnsetRead, read, reads)
    {
        if (read->touch->address.object != done && is_certain(survey, read)) {
            done = read->touch->address.object;
            g_array_append_val(faults, *read->touch);
        }
    }
    return faults;
}

// Any sample leaves an array partly unset, so that alone does not pay for a long rehearsal.
static bool is_worth_completing(const Survey *survey, const Rehearsal *group)
{
    enum { CHEAP_STEPS = 200000 };
    g_autoptr(GArray) reads = unset_local_reads(group);
    FOR_EACH_RECORD(UnsetRead, read, reads)
    {
        if (is_certain(survey, read) && (read->is_all_unset || rehearsal_cost(group) < CHEAP_STEPS))
            return true;
    }
    return false;
}

static void check_local(Pass *pass, Survey *survey, Rehearsal *group)
{
    enum { LEAST_VOLUME = 16 };
    if (!is_worth_completing(survey, group) || !rehearsal_complete(group))
        return;
    g_autoptr(GArray) faults = find_local_faults(survey, group);
    FOR_EACH_RECORD(Touch, read, faults)
    {
        Suspicion suspicion = {follows_store, (void *)read->at.node, .least_volume = LEAST_VOLUME};
        report_fault(
            pass, read->at, RULE, !survey_excuse(survey, group, suspicion),
            "%s reads %s before anything is stored there; local memory does not start as zeros",
            item_name(survey->arena, group->shape, read->at.item),
            element_name(survey->arena, read->address));
    }
}

void check_unset_reads(Pass *pass, Survey *survey)
{
    FOR_EACH (const Rehearsal, group, survey->groups)
        check_private(pass, group);
    // A group past the end of the data may store nothing, and know from a count not to read.
    if (survey->entry->is_kernel)
        check_local(pass, survey, survey->groups->pdata[0]);
}
