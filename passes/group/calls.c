// Calls to helpers and to built-in functions.
#include "passes/analysis/effects.h"
#include "passes/group/item.h"

#include <stdlib.h>
#include <string.h>

enum { LOCAL_FENCE = 1, DEPTH_LIMIT = 32 };

// A work-item function of a dimension.
static Number ask_launch(Item *item, const char *name, int dimension)
{
    Rehearsal *rehearsal = item->rehearsal;
    int64_t size = rehearsal->shape.size[dimension];
    Number group = {.known = dimension ? 0 : rehearsal->shape.group, .origins = FROM_GROUP};
    Number id = {.known = item->now.id[dimension], .origins = FROM_ITEM | FROM_OWN_ID};
    Number groups = number_unknown((uint64_t)dimension, 0);
    if (g_str_equal(name, "get_local_id")) {
        rehearsal->local_dimensions |= 1U << dimension;
        return id;
    }
    if (g_str_equal(name, "get_global_id")) {
        rehearsal->global_dimensions |= 1U << dimension;
        return number_add(id, group, size);
    }
    if (g_str_equal(name, "get_group_id"))
        return group;
    if (g_str_has_suffix(name, "_local_size"))
        return number_known(size);
    if (g_str_equal(name, "get_global_size"))
        return number_add(number_known(0), groups, size);
    return g_str_equal(name, "get_num_groups") ? groups : number_known(0);
}

static Number ask(Item *item, const Node *call, const Number *arguments)
{
    const char *name = call->decl->name;
    if (call->kid_count == 1 && !arguments[0].unknown && (uint64_t)arguments[0].known < 3)
        return ask_launch(item, name, (int)arguments[0].known);
    if (g_str_equal(name, "get_local_linear_id")) {
        item->rehearsal->local_dimensions |= 1;
        return (Number){.known = item->now.at.item, .origins = FROM_ITEM | FROM_OWN_ID};
    }
    if (!g_str_has_suffix(name, "_id"))
        return number_unknown(g_str_hash(name), FROM_LOST);
    return number_unknown(hash_pair(g_str_hash(name), (uint64_t)item->now.at.item),
                          FROM_ITEM | FROM_OWN_ID | FROM_LOST);
}

static Number extreme(Item *item, const Type *type, Operator op, Number a, Number b)
{
    Number is_first = number_operate(item->arena, op, type, a, b);
    if (is_first.unknown)
        return number_derived(op, a, b);
    Number result = is_first.known ? a : b;
    result.origins |= is_first.origins & (FROM_ITEM | FROM_OWN_ID | FROM_GROUP);
    return result;
}

// The functions that indices are made with. Fails for any other.
static bool compute_integer(Item *item, const Node *call, const Number *in, Number *out)
{
    const char *name = call->decl->name;
    const Type *type = call->type, *first = call->kid_count ? call->kids[0]->type : NULL;
    if (type->kind != TYPE_INTEGER || !first || first->kind != TYPE_INTEGER)
        return false;
    if (g_str_equal(name, "mul24") || g_str_equal(name, "mad24")) {
        *out = number_operate(item->arena, OP_MUL, type, in[0], in[1]);
        if (call->kid_count > 2)
            *out = number_operate(item->arena, OP_ADD, type, *out, in[2]);
    } else if (g_str_equal(name, "min") || g_str_equal(name, "max")) {
        *out = extreme(item, type, name[1] == 'i' ? OP_LT : OP_GT, in[0], in[1]);
    } else if (g_str_equal(name, "clamp")) {
        *out = extreme(item, type, OP_LT, extreme(item, type, OP_GT, in[0], in[1]), in[2]);
    } else if (g_str_equal(name, "select") && !in[2].unknown) {
        *out = in[in[2].known != 0];
    } else if (g_str_equal(name, "clz") && !in[0].unknown && in[0].known > 0) {
        *out = in[0];
        out->known = __builtin_clzll((uint64_t)in[0].known) - 64 + 8 * type->size;
    } else if (g_str_has_prefix(name, "convert_") && !strstr(name, "_sat")) {
        *out = number_convert(item->arena, in[0], first, type);
    } else {
        return false;
    }
    return true;
}

static Number compute(Item *item, const Node *call, const Number *arguments)
{
    const char *name = call->decl->name;
    Number result = number_known(g_str_hash(name));
    if (compute_integer(item, call, arguments, &result))
        return result;
    for (int i = 0; i < call->kid_count; i++)
        result = number_derived(0, result, arguments[i]);
    bool picks = strstr(name, "select") || strstr(name, "shuffle") || strstr(name, "align");
    return picks ? number_excused(result) : result;
}

// vloadn(), vstoren() and their kin for halves, whose last arguments are an offset and a pointer.
static Number move_vector(Item *item, const Node *call, const Number *arguments)
{
    const char *name = call->decl->name;
    int last = call->kid_count - 1;
    int64_t lanes = MAX(strtol(name + strcspn(name, "123456789"), NULL, 10), 1);
    int64_t size = call->kids[last]->type->element->size;
    Number address = number_add(arguments[last], arguments[last - 1], builtin_stride(call) * size);
    record_use(item, address, call);
    Place place = {call, number_excused(address), lanes * size,
                   .cast = address.origins & FROM_CAST ? call : NULL};
    if (last == 1)
        return number_derived(g_str_hash(name), place_load(item, &place), number_known(0));
    place_store(item, &place, number_derived(0, arguments[0], number_known(0)), false);
    return number_known(0);
}

static Number update_atomically(Item *item, const Node *call, const Number *arguments)
{
    record_use(item, arguments[0], call);
    Place place = {call, number_excused(arguments[0]), call->type->size, .is_atomic = true};
    Number old = place_load(item, &place);
    // Adding 0 is OpenCL 1.2's atomic read, which hands out no ticket.
    Number operand = arguments[call->kid_count - 1];
    if (!number_is_known(operand) || operand.known)
        old.origins |= FROM_ITEM | FROM_OWN_ID;
    place_store(item, &place, number_derived(0, old, operand), true);
    return old;
}

// What is not looked into may store through any pointer that it is given.
static Number call_blindly(Item *item, const Node *call, const Number *arguments)
{
    Number result = number_unknown(++item->clock, FROM_LOST | FROM_OWN_ID);
    for (int i = 0; i < call->kid_count; i++) {
        const Type *type = call->kids[i]->type;
        result.origins |= arguments[i].origins & (FROM_ITEM | FROM_DATA);
        if (type->kind == TYPE_POINTER && may_store_through(call->kids[i]))
            object_forget(item, arguments[i].object, call, false);
        // A helper may keep the pointer in a struct, or return it.
        if (!call->decl->is_builtin)
            pointer_lose(arguments[i]);
    }
    return result;
}

static BuiltinKind kind_of(Item *item, const Node *call)
{
    void *kind;
    if (!g_hash_table_lookup_extended(item->objects, call->decl, NULL, &kind)) {
        kind = GINT_TO_POINTER(builtin_kind(call));
        g_hash_table_insert(item->objects, call->decl, kind);
    }
    return GPOINTER_TO_INT(kind);
}

static bool may_lock_local_memory(const Node *fence)
{
    if (!g_str_has_prefix(fence->decl->name, "atom") || !fence->kid_count)
        return false;
    const Type *first = builtin_argument(fence->kids[0])->type;
    return first->kind != TYPE_POINTER || first->element->space != SPACE_GLOBAL;
}

static Number call_builtin(Item *item, const Node *call, const Number *arguments)
{
    const char *name = call->decl->name;
    BuiltinKind kind = kind_of(item, call);
    switch (kind) {
    case BUILTIN_WORK_ITEM:
        return ask(item, call, arguments);
    case BUILTIN_IMAGE:
    case BUILTIN_PURE: {
        Number result = compute(item, call, arguments);
        if (kind == BUILTIN_IMAGE) {
            record_use(item, result, call);
            result.origins = (result.origins & ~FROM_OWN_ID) | FROM_DATA;
        }
        return result;
    }
    case BUILTIN_LOAD:
    case BUILTIN_STORE:
        return (name[0] == 'v' ? move_vector : call_blindly)(item, call, arguments);
    case BUILTIN_ATOMIC:
        return update_atomically(item, call, arguments);
    case BUILTIN_BARRIER:
        record_barrier(item, call,
                       arguments[0].unknown || (arguments[0].known & LOCAL_FENCE) ||
                           call == item->rehearsal->shape.barrier_to_fence,
                       false);
        return number_known(0);
    case BUILTIN_FENCE: {
        item->now.is_ordered |= may_lock_local_memory(call);
        Number old = call_blindly(item, call, arguments);
        old.origins |= FROM_DATA;
        return old;
    }
    default: {
        Number result = call_blindly(item, call, arguments);
        if (kind != BUILTIN_PRINT && kind != BUILTIN_COPY)
            record_barrier(item, call, true, true);
        return result;
    }
    }
}

static bool may_enter(const Item *item, const Node *call)
{
    int depth = 0;
    for (const Frame *frame = item->now.frame; frame; frame = frame->outer)
        if (frame->function == call->decl || ++depth == DEPTH_LIMIT)
            return false;
    return item->now.steps < STEPS_AT_EASE && function_can_run(call->decl) &&
           call->decl->parameters->len == (guint)call->kid_count;
}

Number item_call(Item *item, const Node *call)
{
    enum { USUAL_ARGUMENTS = 4 };
    Number few[USUAL_ARGUMENTS] = {0};
    g_autofree Number *many =
        call->kid_count > USUAL_ARGUMENTS ? g_new0(Number, call->kid_count) : NULL;
    Number *arguments = many ? many : few;
    FOR_EACH_KID (argument, call)
        arguments[argument->position] = item_evaluate(item, argument);
    if (call->decl->is_builtin)
        return call_builtin(item, call, arguments);
    if (!may_enter(item, call)) {
        Number result = call_blindly(item, call, arguments);
        if (code_may_synchronise(call))
            record_barrier(item, call, true, true);
        return result;
    }
    const Node *outer_call = item->now.at.call;
    uint64_t place = item->now.place;
    item->now.at.call = outer_call ? outer_call : call;
    item->now.place = hash_pair(place, (uintptr_t)call);
    Number result = item_run_function(item, call->decl, arguments);
    item->now.at.call = outer_call;
    item->now.place = place;
    return result;
}
