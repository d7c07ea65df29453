// Lowers the addresses of variables, array elements and fields, and their initialisers.
#include "passes/front/printed.h"
#include "passes/model/lowering.h"

#include <string.h>

static Location pointed_to(Operand pointer, const Type *type)
{
    return (Location){.type = type, .base = pointer};
}

static Location unknown_location(Lowering *lowering, const Type *type)
{
    return location_of_value(emit_unknown(lowering, type), type);
}

// The lane that the `index`th of the selected `count` is; or -1.
static int lane_named(const char *names, unsigned index, unsigned count)
{
    if (g_str_equal(names, "lo") || g_str_equal(names, "hi"))
        return (int)(index + (names[0] == 'h' ? count : 0));
    if (g_str_equal(names, "even") || g_str_equal(names, "odd"))
        return (int)(2 * index + (names[0] == 'o'));
    bool is_numbered = g_ascii_tolower(names[0]) == 's';
    if (strlen(names) != count + is_numbered)
        return -1;
    static const char letters[] = "xyzwrgba";
    const char *letter = strchr(letters, names[index]);
    return is_numbered ? g_ascii_xdigit_value(names[index + 1])
           : letter    ? (int)(letter - letters) % 4
                       : -1;
}

static Location select_lanes(Lowering *lowering, const Node *node, Location vector)
{
    if (node->kid_count == 2 && !vector.lane_count) {
        Operand start = address_of(lowering, &vector, NULL);
        return pointed_to(emit(lowering, STEP_INDEX, new_scalar(lowering, SCALAR_ULONG), start,
                               lower_value(lowering, node->kids[1]), size_of(node->type)),
                          node->type);
    }
    const char *names = node->kid_count == 1 ? node_lane_names(node) : NULL;
    bool is_vector = node->type->kind == TYPE_VECTOR;
    unsigned count = is_vector ? (unsigned)MIN(node->type->count, MOST_LANES) : 1;
    unsigned room =
        vector.lane_count ? MOST_LANES : size_of(vector.type) / size_of(vector.type->element);
    Location selected = vector;
    selected.type = node->type;
    for (unsigned i = 0; i < count; i++) {
        int lane = names ? lane_named(names, i, count) : -1;
        if (lane < 0 || (unsigned)lane >= room)
            return unknown_location(lowering, node->type);
        selected.lanes[i] = vector.lane_count ? vector.lanes[lane] : (guint8)lane;
    }
    selected.lane_count = is_vector ? count : 0;
    selected.offset += is_vector ? 0 : selected.lanes[0] * size_of(node->type);
    return selected;
}

// What a member or a lane is part of.
static Location lower_whole(Lowering *lowering, const Node *node)
{
    const Node *whole = node->kids[0];
    return whole->type->kind == TYPE_POINTER
               ? pointed_to(lower_value(lowering, whole), whole->type->element)
               : lower_object(lowering, whole);
}

Location lower_object(Lowering *lowering, const Node *node)
{
    Location location;
    switch (node->kind) {
    case NODE_VARIABLE:
        return variable_location(lowering, node->decl);
    case NODE_PAREN:
        return lower_object(lowering, node->kids[0]);
    case NODE_DEREF:
        return pointed_to(lower_value(lowering, node->kids[0]), node->type);
    case NODE_SUBSCRIPT: {
        Operand start = lower_value(lowering, node->kids[0]);
        Operand index = lower_value(lowering, node->kids[1]);
        return pointed_to(emit(lowering, STEP_INDEX, new_scalar(lowering, SCALAR_ULONG), start,
                               index, size_of(node->type)),
                          node->type);
    }
    case NODE_MEMBER:
        location = lower_whole(lowering, node);
        location.offset += (guint32)node->field->offset;
        location.type = node->field->type;
        return location;
    case NODE_LANES:
        return select_lanes(lowering, node, lower_whole(lowering, node));
    case NODE_COMPOUND:
        location = location_of_value(new_operand(lowering, node->type), node->type);
        lower_initialiser(lowering, location, node->kids[0]);
        return location;
    case NODE_STRING:
        return unknown_location(lowering, node->type);
    default:
        return location_of_value(converted(lowering, lower_value(lowering, node), node->type),
                                 node->type);
    }
}

static bool has_parts(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR;
}

// Takes the items of `list` from `next` on. Inner braces may be left out, and a vector may be made
// of shorter ones. Returns the first item that is left.
static int fill_parts(Lowering *lowering, Location whole, const Node *list, int next)
{
    const Type *type = whole.type;
    gint64 count = type->kind != TYPE_RECORD ? type->count
                   : type->is_union          ? MIN(type->fields->len, 1)
                                             : type->fields->len;
    for (gint64 i = 0; i < count && next < list->kid_count; i++) {
        const Node *item = list->kids[next];
        const Field *field = type->kind == TYPE_RECORD ? type->fields->pdata[i] : NULL;
        Location part = whole;
        part.type = field ? field->type : type->element;
        part.offset += (guint32)(field ? field->offset : i * size_of(part.type));
        if (type->kind == TYPE_VECTOR && item->type->kind == TYPE_VECTOR) {
            part.type = item->type;
            part.lane_count = (unsigned)MIN(item->type->count, count - i);
            for (unsigned lane = 0; lane < part.lane_count; lane++)
                part.lanes[lane] = (guint8)lane;
            i += part.lane_count - 1;
        }
        if (has_parts(part.type) && item->kind != NODE_LIST && item->type->kind != part.type->kind)
            next = fill_parts(lowering, part, list, next);
        else
            lower_initialiser(lowering, part, list->kids[next++]);
    }
    return next;
}

void lower_initialiser(Lowering *lowering, Location location, const Node *value)
{
    if (value->kind != NODE_LIST) {
        store_to(lowering, &location, lower_value(lowering, value));
        return;
    }
    if (location.in_frame && !location.lane_count)
        emit(lowering, STEP_CLEAR, load_from(lowering, &location), NO_OPERAND, NO_OPERAND, 0);
    if (has_parts(location.type))
        fill_parts(lowering, location, value, 0);
    else if (value->kid_count)
        lower_initialiser(lowering, location, value->kids[0]);
}
