// Traces expressions: their values, their effects on variables, and the memory that they access.
#include "passes/analysis/tracer.h"
#include "passes/config/assumptions.h"

#include <string.h>

enum { INLINED_SIZE_LIMIT = 100, MAD24_LIMIT = 1 << 23 };

static const Linear *trace_address(Tracer *tracer, const Node *object);

// Roots in an inlined helper, as those of the outermost caller.
static Roots outer_roots(Tracer *tracer, Roots roots, const Frame *frame)
{
    while (frame && frame->node->kind != NODE_CALL)
        frame = frame->outer;
    if (!frame)
        return roots;
    Roots outer = {arena_list(tracer->arena), roots.is_unknown};
    FOR_EACH (Decl, root, roots.decls) {
        guint index;
        if (root->type->kind != TYPE_POINTER ||
            !g_ptr_array_find(frame->node->decl->parameters, root, &index)) {
            g_ptr_array_add(outer.decls, root);
            continue;
        }
        Roots passed = pointer_roots(frame->node->kids[index]);
        outer.is_unknown |= passed.is_unknown;
        g_ptr_array_extend(outer.decls, passed.decls, NULL, NULL);
    }
    return outer_roots(tracer, outer, frame->outer);
}

static bool is_traced_space(Space space)
{
    return space_bits(space) & (SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_CONSTANT));
}

static void record(Tracer *tracer, Access access, Roots roots)
{
    if (!tracer->state) // never reached
        return;
    access.roots = outer_roots(tracer, roots, tracer->frame);
    access.is_certain = tracer_is_certain(tracer);
    access.in_helper = tracer->calls > 0;
    access.site = access.node;
    for (const Frame *frame = tracer->frame; frame; frame = frame->outer)
        access.site = frame->node->kind == NODE_CALL ? frame->node : access.site;
    access.order = (int)tracer->trace->accesses->len;
    Access *copy = ARENA_NEW(tracer->arena, Access);
    *copy = access;
    g_ptr_array_add(tracer->trace->accesses, copy);
}

static void record_object(Tracer *tracer, const Node *object, const Linear *address, bool reads,
                          bool writes)
{
    const Node *whole = object = node_skip_parens(object);
    while (whole->kind == NODE_LANES && whole->op != OP_ARROW)
        whole = node_skip_parens(whole->kids[0]);
    const Type *type = whole->kind == NODE_LANES ? whole->kids[0]->type->element : whole->type;
    if (type->space != SPACE_NONE && is_traced_space(type->space))
        record(tracer,
               (Access){.node = object,
                        .type = type,
                        .address = address,
                        .size = type->size,
                        .reads = reads,
                        .writes = writes},
               object_roots(object));
}

// pointer + scale * index, in elements.
static const Linear *moved(Tracer *tracer, const Linear *pointer, const Type *element,
                           const Linear *index, int scale)
{
    if (element->size_varies || !element->size)
        return NULL;
    return linear_add(tracer->arena, pointer, index, scale * element->size);
}

static const Linear *variable_address(Tracer *tracer, Decl *variable)
{
    if (!g_hash_table_contains(tracer->address_atoms, variable)) {
        static const Type pointer = {.kind = TYPE_POINTER, .size = 8};
        Atom *atom = tracer_atom(tracer, ATOM_ADDRESS, variable, NULL, &pointer);
        g_hash_table_insert(tracer->address_atoms, variable,
                            (void *)linear_atom(tracer->arena, atom));
    }
    // A helper's names may be hidden where it is called.
    return tracer->calls ? NULL : g_hash_table_lookup(tracer->address_atoms, variable);
}

static const Linear *trace_member(Tracer *tracer, const Node *member)
{
    const Node *base = member->kids[0];
    const Linear *address =
        member->op == OP_ARROW ? trace_value(tracer, base) : trace_address(tracer, base);
    if (member->kind == NODE_LANES) { // the whole vector
        if (member->kid_count > 1 && !value_is_steady(trace_value(tracer, member->kids[1])))
            return linear_offset(tracer->arena, address, 0, 1);
        return address;
    }
    const Type *record = member->op == OP_ARROW ? base->type->element : base->type;
    // The layout of a record with pointers or size_t in it is not the same on all devices.
    int64_t offset = member->field->offset;
    return linear_offset(tracer->arena, address, record->size_varies ? 0 : offset, offset);
}

static const Linear *trace_address(Tracer *tracer, const Node *object)
{
    tracer->trace->cost++;
    switch (object->kind) {
    case NODE_VARIABLE:
        return variable_address(tracer, object->decl);
    case NODE_PAREN:
        return trace_address(tracer, object->kids[0]);
    case NODE_DEREF:
        return trace_value(tracer, object->kids[0]);
    case NODE_SUBSCRIPT: {
        const Linear *pointer = trace_value(tracer, object->kids[0]);
        return moved(tracer, pointer, object->kids[0]->type->element,
                     trace_value(tracer, object->kids[1]), 1);
    }
    case NODE_MEMBER:
    case NODE_LANES:
        return trace_member(tracer, object);
    default:
        FOR_EACH_KID (kid, object)
            trace_value(tracer, kid);
        return NULL;
    }
}

// Global memory is taken to stay as it is: the atom lists its reads, for its user to check.
static bool stays_unchanged(const Tracer *tracer, const Node *object)
{
    const Decl *container = node_container(object);
    if (object->type->is_volatile ||
        (container && g_hash_table_contains(tracer->stored, container)))
        return false;
    unsigned spaces = space_bits(object->type->space) & ~SPACE_BIT(SPACE_GLOBAL);
    if (container && !container->is_address_taken)
        return true;
    if (tracer->writes & spaces)
        return false;
    // Through a pointer, this may be a variable that the region stores to by name.
    Roots roots = object_roots(object);
    FOR_EACH (const Decl, root, roots.decls) {
        if (root->is_address_taken && g_hash_table_contains(tracer->stored, root))
            return false;
    }
    return !roots.is_unknown || !(spaces & SPACE_BIT(SPACE_PRIVATE));
}

static const Linear *trace_load(Tracer *tracer, const Node *load)
{
    const Node *object = load->kids[0];
    Decl *variable = node_variable(object);
    if (variable && variable_is_tracked(variable))
        return tracer_get(tracer, variable);
    if (variable && variable->has_value && tracer->numbers == NUMBERS_FIXED)
        return linear_constant(tracer->arena, variable->value);
    const Linear *address = trace_address(tracer, object);
    record_object(tracer, object, address, true, false);
    return stays_unchanged(tracer, object) ? value_opaque(tracer, load, &address, 1) : NULL;
}

static bool is_uint(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->size == 4 && !type->is_signed;
}

// Whether only the low 32 bits of this uint matter, so that it may wrap freely.
static bool feeds_modular_sum(const Node *node)
{
    const Node *user = node->parent;
    while (user->kind == NODE_PAREN)
        user = user->parent;
    return is_uint(node->type) && is_uint(user->type) &&
           (user->kind == NODE_BINARY || user->kind == NODE_ASSIGN) &&
           (user->op == OP_ADD || user->op == OP_SUB);
}

// Signed sums cannot wrap in a defined program; other results can.
static const Linear *wrapped(Tracer *tracer, const Node *node, const Linear *value,
                             bool is_signed_sum)
{
    if (!type_is_scalar(node->type) && node->type->kind != TYPE_BOOL)
        return NULL;
    if (is_signed_sum || node->type->kind == TYPE_POINTER || feeds_modular_sum(node))
        return value;
    return linear_convert(tracer->arena, value, node->type);
}

static const Linear *operate(Tracer *tracer, const Node *node, const Linear *left,
                             const Linear *right)
{
    const Type *a = node->kids[0]->type,
               *b = node->kind == NODE_INCREMENT ? a : node->kids[1]->type;
    int sign = node->op == OP_SUB ? -1 : 1;
    bool is_sum = node->op == OP_ADD || node->op == OP_SUB;
    if (node->type->kind == TYPE_POINTER)
        return a->kind == TYPE_POINTER ? moved(tracer, left, a->element, right, sign)
                                       : moved(tracer, right, b->element, left, 1);
    if (a->kind == TYPE_POINTER)
        return node->op == OP_SUB && a->element->size == 1
                   ? linear_add(tracer->arena, left, right, -1)
                   : NULL;
    // The right operand of a compound assignment has the type that it is computed in.
    bool shifts = node->op == OP_SHL || node->op == OP_SHR;
    bool is_signed_sum = (is_sum || node->op == OP_MUL) && a->is_signed && b->is_signed &&
                         a->size >= 4 && a->size >= b->size;
    const Linear *value = value_of_operation(tracer, node->op, shifts ? a : b, left, right);
    return value ? wrapped(tracer, node, value, is_signed_sum) : NULL;
}

static const Linear *trace_assignment(Tracer *tracer, const Node *node)
{
    const Node *object = node->kids[0];
    const Linear *right = node->kind == NODE_ASSIGN ? trace_value(tracer, node->kids[1])
                                                    : linear_constant(tracer->arena, 1);
    Decl *variable = node_variable(object);
    if (!variable || !variable_is_tracked(variable)) {
        record_object(tracer, object, trace_address(tracer, object), node->op != OP_NONE, true);
        return NULL;
    }
    const Linear *old = tracer_get(tracer, variable), *value = right;
    if (node->op != OP_NONE) {
        value = operate(tracer, node, old, right);
        if (value && feeds_modular_sum(node))
            value = linear_convert(tracer->arena, value, node->type);
    }
    tracer_set(tracer, variable, value);
    return node->is_postfix ? old : value;
}

static const Linear *trace_binary(Tracer *tracer, const Node *node)
{
    const Linear *operands[2] = {trace_value(tracer, node->kids[0]), NULL};
    if (node->op == OP_LOGICAL_AND || node->op == OP_LOGICAL_OR) {
        trace_either(tracer, node->kids[1], NULL);
        return value_range(tracer, node, NULL, NULL);
    }
    operands[1] = trace_value(tracer, node->kids[1]);
    if (node->op == OP_COMMA)
        return operands[1];
    const Linear *value = operate(tracer, node, operands[0], operands[1]);
    if (!value)
        value = value_opaque(tracer, node, operands, 2);
    bool is_modular = is_uint(node->type) && (node->op == OP_ADD || node->op == OP_SUB);
    return value || is_modular ? value : value_range(tracer, node, operands[0], operands[1]);
}

// mad24() and mul24() multiply as usual if their factors fit in 24 bits.
static const Linear *multiply24(Tracer *tracer, const Node *call, const Linear *const *arguments)
{
    Arena *arena = tracer->arena;
    const Linear *product =
        value_of_operation(tracer, OP_MUL, call->type, arguments[0], arguments[1]);
    int64_t low = call->type->is_signed ? -MAD24_LIMIT : 0;
    for (int i = 0; i < 2; i++)
        product = linear_provided(arena, product, arguments[i], low, low + 2 * MAD24_LIMIT - 1);
    if (!product && call->kid_count == 3)
        product = value_product24(tracer, call, arguments);
    if (call->kid_count == 3)
        product = linear_add(arena, product, arguments[2], 1);
    return product ? linear_convert(arena, product, call->type) : NULL;
}

static void record_builtin(Tracer *tracer, const Node *call, BuiltinKind kind,
                           const Linear *const *arguments)
{
    const char *name = call->decl->name;
    int64_t lanes = builtin_stride(call);
    FOR_EACH_KID (argument, call) {
        const Node *pointer = builtin_argument(argument);
        if (pointer->type->kind != TYPE_POINTER || !is_traced_space(pointer->type->element->space))
            continue;
        const Type *element = pointer->type->element;
        const Linear *address = arguments[argument->position];
        if (name[0] == 'v') // vloadN(offset, p) and vstoreN(data, offset, p)
            address =
                moved(tracer, address, element, arguments[argument->position - 1], (int)lanes);
        record(tracer,
               (Access){.node = call,
                        .type = element,
                        .address = address,
                        .size = element->size * lanes,
                        .reads = kind != BUILTIN_STORE,
                        .writes = kind != BUILTIN_LOAD},
               pointer_roots(pointer));
    }
}

static const Linear *trace_call(Tracer *tracer, const Node *call)
{
    const Linear **arguments = ARENA_ARRAY(tracer->arena, const Linear *, call->kid_count);
    FOR_EACH_KID (argument, call)
        arguments[argument->position] = trace_value(tracer, builtin_argument(argument));
    BuiltinKind kind = builtin_kind(call);
    const Linear *value = NULL;
    bool is_function_of_arguments = kind == BUILTIN_PURE || kind == BUILTIN_WORK_ITEM;
    if (kind == BUILTIN_LOAD || kind == BUILTIN_STORE || kind == BUILTIN_ATOMIC) {
        record_builtin(tracer, call, kind, arguments);
    } else if (kind == BUILTIN_COPY) {
        TracedCall *traced = ARENA_NEW(tracer->arena, TracedCall);
        *traced = (TracedCall){call, arguments};
        g_ptr_array_add(tracer->trace->calls, traced);
    } else if ((node_calls(call, "mad24") || node_calls(call, "mul24")) &&
               call->type->kind == TYPE_INTEGER) {
        value = multiply24(tracer, call, arguments);
    } else if (kind == BUILTIN_NONE && function_body(call->decl)) {
        const Node *body = function_body(call->decl);
        Effects effects = function_effects(call->decl);
        is_function_of_arguments = !effects.reads;
        if (((effects.reads | effects.writes) & SPACE_BIT(SPACE_GLOBAL)) ||
            body->size <= INLINED_SIZE_LIMIT)
            value = trace_inlined_call(tracer, call, arguments);
        else
            tracer->trace->cost += body->size;
    }
    const Linear *whole = is_function_of_arguments && !linear_is_exact(value)
                              ? value_opaque(tracer, call, arguments, call->kid_count)
                              : NULL;
    return whole ? whole : value;
}

static bool reads_memory(const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        if (node->kind == NODE_LOAD &&
            !(node_variable(node) && variable_is_tracked(node_variable(node))))
            return true;
    }
    return node_effects(root).reads != 0;
}

static const Linear *trace_choice(Tracer *tracer, const Node *node)
{
    const Linear *checked;
    if (trace_check(tracer, node, &checked))
        return checked;
    const Linear *test = trace_value(tracer, node->kids[0]);
    if (node->kids[0]->type->kind == TYPE_VECTOR) { // select(), which runs both
        trace_value(tracer, node->kids[1]);
        trace_value(tracer, node->kids[2]);
        return NULL;
    }
    const Linear *value = trace_either(tracer, node->kids[1], node->kids[2]);
    const Linear *whole = reads_memory(node) ? NULL : value_opaque(tracer, node, &test, 1);
    return whole ? whole : value;
}

static const Linear *trace_conversion(Tracer *tracer, const Node *node)
{
    const Linear *value = trace_value(tracer, node->kids[0]);
    const Type *from = node->kids[0]->type;
    if (node->type->kind == TYPE_POINTER)
        return from->kind == TYPE_POINTER && from->element->space == node->type->element->space
                   ? value
                   : NULL;
    if (node->type->kind == TYPE_INTEGER && from->kind == TYPE_POINTER)
        return value_opaque(tracer, node, &value, 1);
    int64_t low, high, least, most;
    type_bounds(node->type, &low, &high);
    type_bounds(from, &least, &most);
    if (from->kind == TYPE_INTEGER && node->type->kind == TYPE_INTEGER && low <= least &&
        most <= high)
        return value;
    // Cutting a steady value down to a byte is meant to wrap.
    const Linear *whole = node->type->size < 4 && node->kind == NODE_CAST
                              ? value_opaque(tracer, node, &value, 1)
                              : NULL;
    return whole ? whole : wrapped(tracer, node, value, false);
}

static const Linear *trace_unary(Tracer *tracer, const Node *node)
{
    const Linear *value = trace_value(tracer, node->kids[0]);
    if (node->op == OP_PLUS)
        return value;
    if (node->op == OP_NEGATE)
        return wrapped(tracer, node, linear_scale(tracer->arena, value, -1), node->type->is_signed);
    value = value_opaque(tracer, node, &value, 1);
    return value || node->op != OP_NOT || node->type->kind != TYPE_INTEGER
               ? value
               : linear_range(tracer->arena, 0, 1);
}

static const Linear *trace_by_kind(Tracer *tracer, const Node *node)
{
    switch (node->kind) {
    case NODE_INTEGER:
        return tracer->numbers != NUMBERS_FIXED && node_is_free_number(node)
                   ? value_opaque(tracer, node, NULL, 0)
                   : linear_constant(tracer->arena, node->value);
    case NODE_SIZEOF:
        return value_opaque(tracer, node, NULL, 0);
    case NODE_PAREN:
        return trace_value(tracer, node->kids[0]);
    case NODE_LOAD:
        return trace_load(tracer, node);
    case NODE_DECAY:
    case NODE_ADDRESS:
        return trace_address(tracer, node->kids[0]);
    case NODE_CONVERT:
    case NODE_CAST:
        return trace_conversion(tracer, node);
    case NODE_UNARY:
        return trace_unary(tracer, node);
    case NODE_BINARY:
        return trace_binary(tracer, node);
    case NODE_ASSIGN:
    case NODE_INCREMENT:
        return trace_assignment(tracer, node);
    case NODE_CHOICE:
        return trace_choice(tracer, node);
    case NODE_CALL:
        return trace_call(tracer, node);
    case NODE_OTHER:
        tracer->trace->obstacle = node;
        return NULL;
    default:
        FOR_EACH_KID (kid, node)
            trace_value(tracer, kid);
        return NULL;
    }
}

const Linear *trace_value(Tracer *tracer, const Node *node)
{
    tracer->trace->cost +=
        node->kind != NODE_PAREN && node->kind != NODE_LOAD && node->kind != NODE_CONVERT;
    tracer->steps++;
    const Linear *value = trace_by_kind(tracer, node);
    return value ? value : linear_any(tracer->arena, node->type);
}
