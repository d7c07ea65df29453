#include "passes/group/item.h"

#include <string.h>

static int64_t element_size(const Type *pointer)
{
    return MAX(pointer->element->size, 1);
}

static Place follow(Item *item, const Node *object, Number pointer)
{
    record_use(item, pointer, object);
    const Node *cast = pointer.origins & FROM_CAST ? object : NULL;
    return (Place){object, number_excused(pointer), object->type->size, .cast = cast};
}

static Place locate_element(Item *item, const Node *object)
{
    const Node *base = node_skip_parens(object->kids[0]);
    const Node *array = base->kind == NODE_DECAY ? node_skip_parens(base->kids[0]) : NULL;
    if (!array || !node_is_object(array)) {
        Number pointer = item_evaluate(item, base);
        return follow(
            item, object,
            number_add(pointer, item_evaluate(item, object->kids[1]), object->type->size));
    }
    Place place = item_locate(item, array);
    Number index = item_evaluate(item, object->kids[1]);
    record_use(item, index, object);
    int64_t count = array->type->count;
    if (array->kind != NODE_VARIABLE && !index.unknown && count) {
        item->rehearsal->items_differ |= (index.origins & FROM_ITEM) != 0;
        if (index.known < 0 || index.known >= count) {
            place.array = array;
            place.index = index.known;
        }
    }
    place.node = object;
    place.size = object->type->size;
    place.cast = NULL;
    place.address = number_add(place.address, number_excused(index), object->type->size);
    return place;
}

static Place locate_part(Item *item, const Node *object)
{
    Place place = object->op == OP_ARROW
                      ? follow(item, object, item_evaluate(item, object->kids[0]))
                      : item_locate(item, object->kids[0]);
    place.node = object;
    if (object->kind == NODE_MEMBER) {
        place.address = number_add(place.address, number_known(object->field->offset), 1);
        place.address.origins &= ~FROM_CAST; // the struct may be packed
        place.cast = NULL;
        place.size = object->type->size;
        return place;
    }
    if (object->kid_count > 1)
        item_evaluate(item, object->kids[1]);
    if (object->op == OP_ARROW)
        place = (Place){object, place.address, object->kids[0]->type->element->size, .cast = NULL};
    place.is_part = true;
    return place;
}

Place item_locate(Item *item, const Node *object)
{
    item->now.steps++;
    switch (object->kind) {
    case NODE_VARIABLE:
        return (Place){.node = object,
                       .address = {.object = variable_object(item, object->decl)},
                       .size = object->type->size};
    case NODE_PAREN:
        return item_locate(item, object->kids[0]);
    case NODE_DEREF:
        return follow(item, object, item_evaluate(item, object->kids[0]));
    case NODE_SUBSCRIPT:
        return locate_element(item, object);
    case NODE_MEMBER:
    case NODE_LANES:
        return locate_part(item, object);
    default:
        if (object->kind != NODE_STRING)
            item_evaluate(item, object->kind == NODE_COMPOUND ? object->kids[0] : object);
        return (Place){.node = object, .address = number_unknown(++item->clock, FROM_LOST)};
    }
}

static Number load(Item *item, const Node *object)
{
    object = node_skip_parens(object);
    if (object->kind == NODE_COMPOUND)
        return item_evaluate(item, object->kids[0]);
    Place place = item_locate(item, object);
    Number value = place_load(item, &place);
    return place.is_part ? number_derived((uintptr_t)object, value, number_known(0)) : value;
}

static Number apply(Item *item, Operator op, const Type *left, const Type *right, Number a,
                    Number b)
{
    bool moves = op == OP_ADD || op == OP_SUB;
    if (moves && left->kind == TYPE_POINTER && right->kind != TYPE_POINTER)
        return number_add(a, b, op == OP_ADD ? element_size(left) : -element_size(left));
    if (moves && right->kind == TYPE_POINTER)
        return op == OP_ADD ? number_add(b, a, element_size(right)) : number_derived(op, a, b);
    return number_operate(item->arena, op, right->kind == TYPE_VECTOR ? right : left, a, b);
}

static Number evaluate_update(Item *item, const Node *node)
{
    const Node *object = node->kids[0];
    const Type *type = object->type, *other = node->kid_count > 1 ? node->kids[1]->type : type;
    Number value = node->kid_count > 1 ? item_evaluate(item, node->kids[1]) : number_known(1);
    Place place = item_locate(item, object);
    if (node->op == OP_NONE) {
        place_store(item, &place, value, false);
        return value;
    }
    Number old = place_load(item, &place);
    // The right operand has been converted to the type in which the operation is done.
    bool widens = type->kind == TYPE_INTEGER && node->op != OP_SHL && node->op != OP_SHR;
    if (type->kind == TYPE_POINTER)
        value =
            number_add(old, value, node->op == OP_ADD ? element_size(type) : -element_size(type));
    else if (widens)
        value = number_convert(
            item->arena, number_operate(item->arena, node->op, other, old, value), other, type);
    else
        value =
            number_convert(item->arena, apply(item, node->op, type, other, old, value), type, type);
    place_store(item, &place, value, true);
    return node->is_postfix ? old : value;
}

typedef struct {
    const Node *code[2];
    Number values[2];
} Operands;

static Outcome evaluate_arm(Item *item, bool truth, void *data)
{
    Operands *operands = data;
    if (operands->code[!truth])
        operands->values[!truth] = item_evaluate(item, operands->code[!truth]);
    return GO_ON;
}

static Number evaluate_choice(Item *item, const Node *node)
{
    Number truth = item_decide(item, item_evaluate(item, node->kids[0]), node->kids[0]);
    if (!truth.test)
        return item_evaluate(item, node->kids[truth.known ? 1 : 2]);
    Operands operands = {.code = {node->kids[1], node->kids[2]}};
    run_both_ways(item, truth.test, node->kids[0], evaluate_arm, &operands);
    return number_either(operands.values[0], operands.values[1], truth.test);
}

static Number evaluate_logic(Item *item, const Node *node)
{
    Arena *arena = item->arena;
    bool is_or = node->op == OP_LOGICAL_OR;
    Number left = item_decide(item, item_evaluate(item, node->kids[0]), node->kids[0]);
    if (!left.test)
        return left.known == is_or ? left : number_truth(arena, item_evaluate(item, node->kids[1]));
    Operands operands = {.code = {NULL}};
    operands.code[is_or] = node->kids[1];
    run_both_ways(item, left.test, node->kids[0], evaluate_arm, &operands);
    // The left operand may be there to keep an unset right one from being read.
    Number right = operands.values[is_or];
    if (item->now.loops)
        right = number_excused(right);
    if (!is_or)
        return number_and(arena, left, right);
    return number_not(arena, number_and(arena, number_not(arena, left), number_not(arena, right)));
}

// A tree of operands, of which each result depends on some only.
static Number evaluate_mixture(Item *item, const Node *node)
{
    Number all = {.known = node->kind, .origins = FROM_COARSE};
    bool is_unset = true;
    FOR_EACH_KID (kid, node) {
        Number part = node_is_object(kid) ? number_known(0) : item_evaluate(item, kid);
        pointer_lose(part);
        is_unset &= (part.origins & FROM_UNSET) != 0;
        all = number_derived(node->op, all, part);
    }
    return is_unset ? all : number_excused(all);
}

// A global id that is compared with a constant makes one group special: that with the boundary.
static void note_boundary(Item *item, Number a, Number b)
{
    Rehearsal *rehearsal = item->rehearsal;
    bool is_id = (a.origins & FROM_GROUP) && (a.origins & FROM_ITEM) && !a.unknown && !a.known;
    if (is_id && number_is_known(b) && !b.origins && b.known > rehearsal->shape.size[0] &&
        b.known < INT32_MAX && !rehearsal->other_group)
        rehearsal->other_group = b.known / rehearsal->shape.size[0];
}

static Number evaluate_binary(Item *item, const Node *node)
{
    if (node->op == OP_LOGICAL_AND || node->op == OP_LOGICAL_OR)
        return (node->type->kind == TYPE_VECTOR ? evaluate_mixture : evaluate_logic)(item, node);
    Number a = item_evaluate(item, node->kids[0]), b = item_evaluate(item, node->kids[1]);
    if (node->op == OP_COMMA)
        return b;
    if (node->op == OP_LT || node->op == OP_GE)
        note_boundary(item, a, b);
    return apply(item, node->op, node->kids[0]->type, node->kids[1]->type, a, b);
}

static Number evaluate_unary(Item *item, const Node *node)
{
    Number value = item_evaluate(item, node->kids[0]);
    if (node->op == OP_PLUS)
        return value;
    if (node->op == OP_NOT && node->type->kind != TYPE_VECTOR)
        return number_not(item->arena, value);
    return number_operate(item->arena, OP_SUB, node->type,
                          number_known(node->op == OP_NEGATE ? 0 : -1 - (node->op == OP_NOT)),
                          value);
}

static Number evaluate_conversion(Item *item, const Node *node)
{
    const Type *from = node->kids[0]->type;
    Number value = item_evaluate(item, node->kids[0]);
    if (node->type->kind != TYPE_POINTER && node->type->kind != TYPE_BOOL)
        pointer_lose(value);
    return number_convert(item->arena, value, from, node->type);
}

Number item_evaluate(Item *item, const Node *node)
{
    uint64_t bits;
    if (++item->now.steps > STEPS_AT_MOST)
        return number_unknown(++item->clock, FROM_LOST);
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_SIZEOF:
        return number_known(node->value);
    case NODE_FLOAT:
        memcpy(&bits, &node->real, sizeof bits);
        return number_unknown(bits, 0);
    case NODE_PAREN:
        return item_evaluate(item, node->kids[0]);
    case NODE_LOAD: {
        const Node *object = node->kids[0];
        const Number *value =
            object->kind == NODE_VARIABLE ? variable_value(item, object->decl) : NULL;
        item->now.steps += value != NULL;
        return value ? *value : load(item, object);
    }
    case NODE_DECAY:
    case NODE_ADDRESS:
        return item_locate(item, node->kids[0]).address;
    case NODE_REINTERPRET:
        if (node->type->kind != TYPE_INTEGER || node->kids[0]->type->kind != TYPE_INTEGER)
            return evaluate_mixture(item, node);
        return evaluate_conversion(item, node);
    case NODE_CONVERT:
    case NODE_CAST:
        return evaluate_conversion(item, node);
    case NODE_UNARY:
        return evaluate_unary(item, node);
    case NODE_BINARY:
        return evaluate_binary(item, node);
    case NODE_ASSIGN:
    case NODE_INCREMENT:
        return evaluate_update(item, node);
    case NODE_CHOICE:
        return (node->kids[0]->type->kind == TYPE_VECTOR ? evaluate_mixture
                                                         : evaluate_choice)(item, node);
    case NODE_CALL:
        return item_call(item, node);
    case NODE_LIST:
        return evaluate_mixture(item, node);
    case NODE_MEMBER:
    case NODE_LANES:
        return number_derived((uintptr_t)node, evaluate_mixture(item, node), number_known(0));
    default:
        skip_code(item, node, NULL);
        return number_unknown(++item->clock, FROM_LOST);
    }
}
