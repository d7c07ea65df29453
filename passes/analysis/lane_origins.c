// A lane or field is known by its byte offset in the variable. The order of assignments is ignored,
// so if any of them may give all work-items the same value, the lane is not said to differ.
#include "passes/analysis/lane_origins.h"

#include "passes/analysis/control.h"

#include <string.h>

enum { STEP_LIMIT = 64 };

typedef struct {
    DiffersTest differs;
    const void *data;
    int steps;
} Search;

static bool is_aggregate(const Type *type)
{
    return type->kind == TYPE_VECTOR || type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY;
}

// The number of a single lane, as in `v.y` or `v.s1`; otherwise -1.
static int lane_number(const Node *lanes)
{
    static const char letters[] = "xyzw";
    Span span;
    if (lanes->kid_count > 1 || is_aggregate(lanes->type) || !node_written_span(lanes, &span))
        return -1;
    const char *name = strrchr(span_text(span), '.');
    if (name && strlen(name) == 2 && strchr(letters, name[1]))
        return (int)(strchr(letters, name[1]) - letters);
    bool is_numbered = name && strlen(name) == 3 && g_ascii_tolower(name[1]) == 's';
    return is_numbered ? g_ascii_xdigit_value(name[2]) : -1;
}

// Where an object starts within its variable, or -1.
static int64_t offset_of(const Node *object)
{
    object = node_skip_implicit(object);
    if (object->kind == NODE_VARIABLE)
        return 0;
    int64_t own = object->kind == NODE_MEMBER  ? object->field->offset
                  : object->kind == NODE_LANES ? lane_number(object) * object->type->size
                                               : -1;
    int64_t base = own < 0 || object->op == OP_ARROW ? -1 : offset_of(object->kids[0]);
    return base < 0 ? -1 : base + own;
}

static bool value_differs(Search *search, const Node *value, int64_t offset);

static bool argument_differs(Search *search, const Decl *parameter, int64_t offset)
{
    guint index;
    g_ptr_array_find(parameter->function->parameters, parameter, &index);
    FOR_EACH (const Node, call, function_calls_to(parameter->function))
        if ((int)index < call->kid_count && value_differs(search, call->kids[index], offset))
            return true;
    return false;
}

static bool variable_differs(Search *search, const Decl *variable, int64_t offset)
{
    if (!variable->function || variable->is_address_taken)
        return false;
    const Node *initialiser = variable->definition ? variable->definition->kids[0] : NULL;
    bool is_set = initialiser || variable->kind == DECL_PARAMETER;
    if (is_set && !(initialiser ? value_differs(search, initialiser, offset)
                                : argument_differs(search, variable, offset)))
        return false;
    FOR_EACH_NODE (each, function_body(variable->function)) {
        if (each->kind != NODE_ASSIGN || node_container(each->kids[0]) != variable)
            continue;
        int64_t start = offset_of(each->kids[0]);
        if (start >= 0 && (offset < start || offset >= start + each->kids[0]->type->size))
            continue;
        bool operand_differs = start >= 0 && value_differs(search, each->kids[1], offset - start);
        bool steps = each->op == OP_ADD || each->op == OP_SUB;
        if (start < 0 || (each->op == OP_NONE ? !operand_differs : !steps || operand_differs))
            return false;
        is_set |= each->op == OP_NONE;
    }
    return is_set;
}

static bool element_differs(Search *search, const Node *list, int64_t offset)
{
    const Type *type = list->type;
    int64_t start = 0;
    FOR_EACH_KID (element, list) {
        int64_t size = element->type->size;
        if (type->kind == TYPE_RECORD) {
            const Field *field = (guint)element->position < type->fields->len
                                     ? type->fields->pdata[element->position]
                                     : NULL;
            // Designators, and braces that are left out, break the order.
            if (!field || field->type->kind != element->type->kind || type->is_union)
                return false;
            start = field->offset;
        } else if (element->type->kind == TYPE_VECTOR && type->kind == TYPE_VECTOR) {
            size = element->type->count * element->type->element->size;
        }
        if (offset >= start && offset < start + size)
            return value_differs(search, element, offset - start);
        start += size;
    }
    return false;
}

// The same lane of an operand whose lanes may have another size; or a scalar that is spread.
static bool lane_differs(Search *search, const Node *vector, const Node *operand, int64_t offset)
{
    const Type *from = operand->type;
    if (vector->type->kind == TYPE_VECTOR && from->kind == TYPE_VECTOR)
        offset = offset / vector->type->element->size * from->element->size;
    return value_differs(search, operand, offset);
}

static bool object_differs(Search *search, const Node *object, int64_t offset)
{
    if (object->type->space == SPACE_GLOBAL || object->type->space == SPACE_LOCAL ||
        object->type->space == SPACE_CONSTANT)
        return search->differs(object, search->data);
    const Decl *variable = node_container(object);
    int64_t start = offset_of(object);
    return variable && start >= 0 && variable_differs(search, variable, start + offset);
}

static bool value_differs(Search *search, const Node *value, int64_t offset)
{
    if (!is_aggregate(value->type))
        return search->differs(value, search->data);
    if (++search->steps > STEP_LIMIT)
        return false;
    switch (value->kind) {
    case NODE_PAREN:
    case NODE_LOAD:
    case NODE_COMPOUND:
    case NODE_CONVERT:
    case NODE_CAST:
        return lane_differs(search, value, value->kids[0], offset);
    case NODE_LIST:
        return element_differs(search, value, offset);
    case NODE_CALL:
        return value->decl->is_builtin && g_str_has_prefix(value->decl->name, "convert_") &&
               lane_differs(search, value, value->kids[0], offset);
    case NODE_BINARY:
        // Two operands that differ may cancel, and so may the other operators.
        return (value->op == OP_ADD || value->op == OP_SUB || value->op == OP_MUL) &&
               value_differs(search, value->kids[0], offset) !=
                   value_differs(search, value->kids[1], offset);
    default:
        return node_is_object(value) && object_differs(search, value, offset);
    }
}

bool lane_or_field_differs(const Node *object, DiffersTest differs, const void *data)
{
    Search search = {differs, data, 0};
    return !is_aggregate(object->type) && object_differs(&search, object, 0) &&
           search.steps <= STEP_LIMIT;
}
