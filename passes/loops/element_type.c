// Names the type of a stream's elements. Where -D may change it, the fast path is never taken, but
// must still compile: its private array then needs whatever type the elements have.
#include "passes/loops/fast_path.h"

static const char *type_witness(FastPath *path, const Node *pointer);

static bool is_declared_later(const FastPath *path, const Decl *variable)
{
    const Atom *counter = path->plan->trace->counter;
    return variable->definition &&
           (counter ? node_holds(counter->node->kids[LOOP_BODY], variable->definition)
                    : span_holds(path->span, variable->span));
}

static const char *first_element(FastPath *path, const char *pointer)
{
    return pointer ? arena_printf(path->arena, "%s[0]", pointer) : NULL;
}

// An expression, valid before the region, with the type of this object; or NULL.
static const char *object_witness(FastPath *path, const Node *object)
{
    object = node_skip_parens(object);
    if (object->kind == NODE_VARIABLE)
        return is_declared_later(path, object->decl) ? NULL : object->decl->name;
    const Node *base = object->kids[0];
    if (object->kind != NODE_MEMBER)
        return first_element(path, type_witness(path, base));
    const char *record = (object->op == OP_ARROW ? type_witness : object_witness)(path, base);
    return record ? arena_printf(path->arena, "%s%s%s", record, operator_text(object->op),
                                 object->field->name)
                  : NULL;
}

// "(T *)0" from the tokens of a type that ends in `*`.
static const char *null_of(FastPath *path, Span type)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_TOKEN (token, type) {
        if (token_is_code(token) && !(token->begin == type.begin && token_is(token, "(")))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", token->text);
    }
    return arena_printf(path->arena, "((%s)0)", text->str);
}

static const char *type_witness(FastPath *path, const Node *pointer)
{
    Decl *variable = node_variable(pointer);
    if (variable && is_declared_later(path, variable)) {
        const Node *declaration = variable->definition->parent;
        if (declaration->kid_count == 1 && node_is_exact(declaration) &&
            !source_invocation_at(variable->span.source, variable->name_span.begin))
            return null_of(path, (Span){variable->span.source, declaration->span.begin,
                                        variable->name_span.begin});
    } else if (pointer->kind == NODE_CAST) {
        if (pointer->starts_in_text && node_is_exact(pointer->kids[0]))
            return null_of(
                path,
                (Span){
                    pointer->span.source, pointer->span.begin,
                    source_code_before(pointer->span.source, pointer->kids[0]->span.begin)->begin});
    } else if (pointer->kind == NODE_LOAD || pointer->kind == NODE_DECAY) {
        return object_witness(path, pointer->kids[0]);
    } else if (pointer->kind == NODE_ADDRESS) {
        const char *object = object_witness(path, pointer->kids[0]);
        return object ? arena_printf(path->arena, "(&%s)", object) : NULL;
    } else if (pointer->kind == NODE_VARIABLE) {
        return pointer->decl->name;
    } else if (pointer->kind != NODE_CALL) {
        FOR_EACH_KID (kid, pointer) {
            if (kid->type->kind == TYPE_POINTER)
                return type_witness(path, kid);
        }
    }
    return NULL;
}

// The access itself, if it names no variable that comes later.
static const char *own_witness(FastPath *path, const Node *access)
{
    FOR_EACH_NODE (node, (Node *)access) {
        if (node->kind == NODE_VARIABLE && is_declared_later(path, node->decl))
            return NULL;
    }
    Speller plain = speller_new(path->pass->unit);
    const char *text = spell(&plain, access);
    return plain.spelled_out || access->kind == NODE_CALL ? NULL : text;
}

const char *element_type(FastPath *path, const Access *access)
{
    if (!path->guard.types_may_vary)
        return access->type->is_signed ? "char" : "uchar";
    const Node *node = access->node;
    const char *element =
        node->kind == NODE_CALL
            ? first_element(path, type_witness(path, node->kids[node->kid_count - 1]))
            : object_witness(path, node);
    element = element ? element : own_witness(path, node);
    if (!element || access->in_helper) {
        path->obstacle = "its element type depends on a macro, and cannot be named here";
        return "uchar";
    }
    // The comma drops the address space.
    return arena_printf(path->arena, "__typeof__((void)0, %s)", element);
}
