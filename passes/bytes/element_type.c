// Names the type of a stream's elements. Where -D may change it, the fast path is never taken, but
// must still compile: its private array then needs whatever type the elements have.
#include "passes/bytes/fast_path.h"

static const char *type_witness(FastPath *path, const Node *pointer);

// An expression, valid before the region, with the type of this object.
static const char *object_witness(FastPath *path, const Node *object)
{
    object = node_skip_parens(object);
    if (object->kind == NODE_VARIABLE)
        return object->decl->name;
    const Node *base = object->kids[0];
    if (object->kind == NODE_MEMBER)
        return arena_printf(path->arena, "%s%s%s",
                            object->op == OP_ARROW ? type_witness(path, base)
                                                   : object_witness(path, base),
                            operator_text(object->op), object->field->name);
    return arena_printf(path->arena, "%s[0]", type_witness(path, base));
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
    if (variable && variable->definition && span_holds(path->span, variable->span)) {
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
        return arena_printf(path->arena, "(&%s)", object_witness(path, pointer->kids[0]));
    } else if (pointer->kind == NODE_VARIABLE) {
        return pointer->decl->name;
    } else if (pointer->kind != NODE_CALL) {
        FOR_EACH_KID (kid, pointer) {
            if (kid->type->kind == TYPE_POINTER)
                return type_witness(path, kid);
        }
    }
    path->obstacle = "its element type depends on a macro, and cannot be named here";
    return "";
}

const char *element_type(FastPath *path, const Access *access)
{
    if (!path->guard.types_may_vary)
        return access->type->is_signed ? "char" : "uchar";
    const Node *node = access->node;
    const char *element = node->kind == NODE_CALL
                              ? arena_printf(path->arena, "%s[0]",
                                             type_witness(path, node->kids[node->kid_count - 1]))
                              : object_witness(path, node);
    // The comma drops the address space.
    return arena_printf(path->arena, "__typeof__((void)0, %s)", element);
}
