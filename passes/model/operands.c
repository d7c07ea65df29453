// Places in the frame and in memory, and the steps that move values between them.
#include "passes/model/lowering.h"

enum { HANDLE_BYTES = 8 };

guint32 size_of(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return (guint32)MIN((guint64)type->count * size_of(type->element), G_MAXINT32);
    return type->kind == TYPE_VOID    ? 1
           : type->kind >= TYPE_EVENT ? HANDLE_BYTES
                                      : (guint32)MIN(type->size, G_MAXINT32);
}

static ScalarType scalar_of(const Type *type)
{
    if (type->kind == TYPE_VECTOR)
        type = type->element;
    unsigned order = g_bit_storage(size_of(type)) - 1;
    if (type->kind == TYPE_FLOAT)
        return (ScalarType)(SCALAR_HALF + order - 1);
    return (ScalarType)(SCALAR_CHAR + 2 * MIN(order, 3) + !type->is_signed);
}

static Operand operand_at(guint64 at, const Type *type)
{
    bool is_whole = type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
    Operand operand = {.at = (guint32)at, .size = size_of(type), .type = scalar_of(type)};
    operand.lanes = is_whole ? 0 : type->kind == TYPE_VECTOR ? (guint8)type->count : 1;
    if (type->kind == TYPE_POINTER) {
        operand.target_size = MAX(size_of(type->element), 1);
        operand.target_type = scalar_of(type->element);
    }
    return operand;
}

static guint64 reserve(Lowering *lowering, guint32 size)
{
    guint64 at = lowering->frame_bytes;
    lowering->frame_bytes += (MAX(size, 1) + 7ULL) / 8 * 8;
    return at;
}

Operand new_operand(Lowering *lowering, const Type *type)
{
    return operand_at(reserve(lowering, size_of(type)), type);
}

Operand new_scalar(Lowering *lowering, ScalarType type)
{
    guint32 size = type >= SCALAR_HALF ? 2U << (type - SCALAR_HALF) : 1U << type / 2;
    return (Operand){
        .at = (guint32)reserve(lowering, size), .size = size, .type = type, .lanes = 1};
}

static Operand *number_named(Lowering *lowering, const char *key, bool *is_new)
{
    Operand *operand = g_hash_table_lookup(lowering->numbers, key);
    *is_new = !operand;
    if (!operand) {
        operand = ARENA_NEW(lowering->arena, Operand);
        g_hash_table_insert(lowering->numbers, arena_printf(lowering->arena, "%s", key), operand);
    }
    return operand;
}

Operand literal(Lowering *lowering, ScalarType type, guint64 bits)
{
    g_autofree char *key = g_strdup_printf("%d %" G_GUINT64_FORMAT, type, bits);
    bool is_new = false;
    Operand *operand = number_named(lowering, key, &is_new);
    if (is_new) {
        *operand = new_scalar(lowering, type);
        operand->is_literal = true;
        Step step = {.kind = STEP_SET, .detail = (gint64)bits, .to = *operand};
        g_array_append_val(lowering->literals, step);
    }
    return *operand;
}

Operand emit(Lowering *lowering, StepKind kind, Operand to, Operand a, Operand b, gint64 detail)
{
    Step step = {kind, lowering->point, detail, to, a, b};
    g_array_append_val(lowering->steps, step);
    return to;
}

Operand emit_unknown(Lowering *lowering, const Type *type)
{
    return emit(lowering, STEP_UNKNOWN, new_operand(lowering, type), NO_OPERAND, NO_OPERAND, 0);
}

unsigned new_labels(Lowering *lowering, unsigned count)
{
    return g_array_set_size(lowering->labels, lowering->labels->len + count)->len - count;
}

void place_label(Lowering *lowering, unsigned label)
{
    g_array_index(lowering->labels, unsigned, label) = lowering->steps->len;
}

void emit_jump(Lowering *lowering, Operand condition, unsigned label)
{
    emit(lowering, condition.size ? STEP_BRANCH : STEP_JUMP, NO_OPERAND, condition, NO_OPERAND,
         label);
}

Operand converted(Lowering *lowering, Operand value, const Type *type)
{
    Operand same = operand_at(value.at, type);
    same.is_literal = value.is_literal;
    if (type->kind == TYPE_BOOL && value.lanes == 1)
        return emit(lowering, STEP_COMPARE, new_operand(lowering, type), value,
                    literal(lowering, value.type, 0), ~RELATION_EQUAL);
    if (value.size == same.size &&
        (!same.lanes || (value.type == same.type && value.lanes == same.lanes)))
        return same;
    if (!value.lanes || !same.lanes || (value.lanes > 1 && value.lanes != same.lanes))
        return emit_unknown(lowering, type);
    return emit(lowering, STEP_CONVERT, new_operand(lowering, type), value, NO_OPERAND, 0);
}

Location location_of_value(Operand value, const Type *type)
{
    return (Location){.type = type, .in_frame = true, .base = value};
}

static Operand add_region(Lowering *lowering, Region region)
{
    g_array_append_val(lowering->regions, region);
    return literal(lowering, SCALAR_ULONG, POINTER_TO(lowering->regions->len - 1));
}

Location variable_location(Lowering *lowering, Decl *variable)
{
    Location *location = g_hash_table_lookup(lowering->known, variable);
    if (location)
        return *location;
    location = ARENA_NEW(lowering->arena, Location);
    g_hash_table_insert(lowering->known, variable, location);
    const Type *type = location->type = variable->type;
    bool is_variable = variable->kind == DECL_VARIABLE;
    if (is_variable && type->space == SPACE_LOCAL) {
        location->base = add_region(lowering, (Region){REGION_LOCAL, size_of(type), 0});
    } else if (is_variable && (type->space == SPACE_CONSTANT || !variable->function)) {
        location->base = add_region(lowering, (Region){REGION_CONSTANT, size_of(type), 0});
        g_ptr_array_add(lowering->constants, variable);
    } else {
        *location = location_of_value(new_operand(lowering, type), type);
    }
    return *location;
}

Operand address_of(Lowering *lowering, const Location *location, const Type *pointer)
{
    Operand base = location->base;
    if (location->in_frame) {
        g_autofree char *key = g_strdup_printf("&%u", base.at);
        bool is_new = false;
        Operand *start = number_named(lowering, key, &is_new);
        if (is_new)
            *start = add_region(lowering, (Region){REGION_PRIVATE, base.size, base.at});
        base = *start;
    }
    if (location->offset)
        base = emit(lowering, STEP_ADD, new_scalar(lowering, SCALAR_ULONG), base,
                    literal(lowering, SCALAR_ULONG, location->offset), 0);
    return pointer ? operand_at(base.at, pointer) : base;
}

static Location lane_of(const Location *location, unsigned index)
{
    Location lane = *location;
    lane.type = location->type->element;
    lane.offset += location->lanes[index] * size_of(lane.type);
    lane.lane_count = 0;
    return lane;
}

Operand load_from(Lowering *lowering, const Location *location)
{
    if (location->in_frame && !location->lane_count)
        return operand_at(location->base.at + location->offset, location->type);
    Operand value = new_operand(lowering, location->type);
    if (!location->lane_count)
        return emit(lowering, STEP_LOAD, value, location->base, NO_OPERAND, location->offset);
    for (unsigned i = 0; i < location->lane_count; i++) {
        Location lane = lane_of(location, i);
        emit(lowering, STEP_COPY, operand_at(value.at + i * size_of(lane.type), lane.type),
             load_from(lowering, &lane), NO_OPERAND, 0);
    }
    return value;
}

void store_to(Lowering *lowering, const Location *location, Operand value)
{
    if (location->type->kind != TYPE_BOOL || value.size != 1)
        value = converted(lowering, value, location->type);
    if (!location->lane_count && location->in_frame)
        emit(lowering, STEP_COPY, load_from(lowering, location), value, NO_OPERAND, 0);
    else if (!location->lane_count)
        emit(lowering, STEP_STORE, NO_OPERAND, location->base, value, location->offset);
    else // `v.yx = v` must not see its own stores
        value =
            emit(lowering, STEP_COPY, new_operand(lowering, location->type), value, NO_OPERAND, 0);
    for (unsigned i = 0; i < location->lane_count; i++) {
        Location lane = lane_of(location, i);
        store_to(lowering, &lane, operand_at(value.at + i * size_of(lane.type), lane.type));
    }
}
