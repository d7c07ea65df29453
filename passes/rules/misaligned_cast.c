// misaligned-cast: memory is accessed as a wider type than it was pointed to, at an address that is
// misaligned for some work-item. OpenCL C 6.1.5 leaves that undefined.
//
// Kernel arguments and arrays are taken as aligned. Under a condition that could pick out the
// aligned cases it is only a remark.
#include "passes/rules/rules.h"

#include <inttypes.h>

#define RULE "misaligned-cast"

// The type that the pointer was cast to.
static const Type *accessed_type(const Node *access)
{
    if (access->kind == NODE_CALL)
        return access->kids[access->kid_count - 1]->type->element;
    return access->kind == NODE_LANES ? access->kids[0]->type->element : access->type;
}

// Ordering a value against another says nothing of its low bits; anything else may.
static bool may_select_alignment(const Event *access)
{
    FOR_EACH_PREMISE(premise, access->at.premises)
    {
        const Test *test = &premise->test;
        bool may_differ = (test->origins & (FROM_ITEM | FROM_GROUP)) || premise->is_in_loop ||
                          access->number.unknown;
        if ((test->origins & FROM_MASK) || (may_differ && test->roominess <= 0 &&
                                            (!test->is_ordering || (test->origins & FROM_DATA))))
            return true;
    }
    return false;
}

static void report(Pass *pass, const Event *access, const Event *other, const char *cause,
                   int64_t distance, const char *relation)
{
    const Type *type = accessed_type(access->at.node);
    report_fault(pass, access->at, RULE,
                 !may_select_alignment(access) && !may_select_alignment(other),
                 "'%s' needs %" PRId64 "-byte alignment, but %s %" PRId64
                 " byte%s %s; use vloadn() or vstoren() on the narrower type",
                 type_unqualified(pass->unit->arena, type), type->align, cause, ABS(distance),
                 ABS(distance) == 1 ? "" : "s", relation);
}

// Drivers align a pool of local memory, and compilers most arrays, but neither promises to.
static void remark_on_base(Pass *pass, const Event *access)
{
    const Object *object = access->number.object;
    const Type *type = accessed_type(access->at.node);
    if (object && object->space != SPACE_GLOBAL && object->type->align < type->align &&
        (object->size ? !strstr(span_text(object->decl->span), "aligned")
                      : object->space == SPACE_LOCAL))
        pass_advice(pass, access->at.node->span, RULE,
                    "'%s' is promised only %" PRId64
                    "-byte alignment, but is used as '%s', which needs %" PRId64
                    "; declare it with the wider type",
                    object->decl->name, object->type->align,
                    type_unqualified(pass->unit->arena, type), type->align);
}

// `first` is the earliest access that the same code made.
static void check_access(Pass *pass, const Event *access, const Event *first)
{
    const Type *type = accessed_type(access->at.node);
    int64_t align = type->align;
    Number address = access->number;
    if (align < 2 || type->size_varies) // a device may have less for size_t
        return;
    int64_t gap = (int64_t)((uint64_t)address.known - (uint64_t)first->number.known) % INT32_MAX;
    bool is_comparable = address.object == first->number.object &&
                         address.unknown == first->number.unknown &&
                         access->at.call == first->at.call;
    bool is_other_item = access->at.item != first->at.item;
    if (is_comparable && gap % align && is_other_item != access->is_in_later_iteration)
        report(pass, access, first, is_other_item ? "work-items are" : "iterations of the loop are",
               gap, "apart");
    else if (address.known % align && address.grain % align == 0)
        report(pass, access, access, "it is", (address.known % align + align) % align, "past it");
    else if (access == first && pass->request->explains)
        remark_on_base(pass, access);
}

void check_alignment(Pass *pass, Survey *survey)
{
    FOR_EACH (const Rehearsal, group, survey->groups) {
        g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
        FOR_EACH_RECORD(Event, event, group->events)
        {
            if (event->kind != EVENT_CAST_ACCESS)
                continue;
            if (!g_hash_table_contains(firsts, event->at.node))
                g_hash_table_insert(firsts, (void *)event->at.node, (void *)event);
            check_access(pass, event, g_hash_table_lookup(firsts, event->at.node));
        }
    }
}
