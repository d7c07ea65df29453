// out-of-bounds: an index leaves a declared array, or a struct's, whatever the size of the launch.
//
// An index that only runs on into the next row, or past a struct's last member, gets a remark.
#include "passes/rules/rules.h"

#include <inttypes.h>

#define RULE "out-of-bounds"

static bool is_overrun(const Event *event)
{
    return event->kind == EVENT_OUTSIDE_OBJECT || event->kind == EVENT_OUTSIDE_ARRAY;
}

// Hosts often make a buffer longer than its struct, for the sake of the last member.
static bool is_inner_member(const Node *array)
{
    if (array->kind != NODE_MEMBER)
        return false;
    const Type *holder = array->kids[0]->type;
    const Type *record = array->op == OP_ARROW ? holder->element : holder;
    FOR_EACH (const Field, field, record->fields) {
        if (field->offset >= array->field->offset + array->type->size)
            return true;
    }
    return false;
}

static bool is_certain(const Event *event)
{
    return is_overrun(event) && premises_ignore_index(event->at.premises) &&
           (!event->array || is_inner_member(event->array));
}

static bool is_spared(const Rehearsal *rehearsal, const Node *access)
{
    FOR_EACH_RECORD(Event, event, rehearsal->events)
    {
        if (event->at.node == access && is_certain(event))
            return false;
    }
    return !rehearsal->indexed || g_hash_table_contains(rehearsal->indexed, access);
}

static bool fits_some_shape(Survey *survey, const Node *access)
{
    FOR_EACH_RECORD(Shape, shape, survey->shapes)
    {
        const Rehearsal *rehearsal = survey_rehearse(survey, *shape);
        if (!rehearsal || is_spared(rehearsal, access))
            return true;
    }
    return false;
}

static void report(Pass *pass, const Survey *survey, const Event *event, Shape shape, bool is_sure)
{
    Arena *arena = survey->arena;
    const char *who = event->at.item || (event->number.origins & FROM_ITEM)
                          ? arena_printf(arena, " for %s", item_name(arena, shape, event->at.item))
                          : "";
    if (event->array) {
        const Node *array = event->array;
        report_fault(
            pass, event->at, RULE, is_sure,
            "the index is %" PRId64 "%s, but %s has %" PRId64 " elements", event->number.known, who,
            array->kind == NODE_MEMBER ? arena_printf(arena, "'%s'", array->field->name) : "a row",
            array->type->count);
        return;
    }
    const Object *object = event->number.object;
    bool is_array = object->type->kind == TYPE_ARRAY;
    report_fault(pass, event->at, RULE, is_sure,
                 "the access %s %s%s goes outside its %" PRId64 " %s", is_array ? "at" : "to",
                 element_name(arena, event->number), who,
                 is_array ? object->type->count : object->size,
                 !is_array                                   ? "bytes"
                 : object->type->element->kind == TYPE_ARRAY ? "rows"
                                                             : "elements");
    pass_note(pass, object->decl->name_span, "'%s' is declared here", object->decl->name);
}

void check_bounds(Pass *pass, Survey *survey)
{
    const Rehearsal *first = survey->groups->pdata[0];
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    // The certain ones go first, so that no place gets a remark as well.
    for (int wants_certain = 1; wants_certain >= 0; wants_certain--) {
        for (guint i = 0; i < first->events->len; i++) {
            Event event = g_array_index(first->events, Event, i);
            if (is_overrun(&event) && is_certain(&event) == wants_certain &&
                g_hash_table_add(done, (void *)event.at.node))
                report(pass, survey, &event, first->shape,
                       wants_certain && !fits_some_shape(survey, event.at.node));
        }
    }
}
